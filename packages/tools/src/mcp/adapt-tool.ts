import type { CallToolResult, Client, Tool as ListedTool } from "@modelcontextprotocol/client";
import { type Tool, tool } from "@spanreel/runtime";
import { type Effect, type JsonObject, stringifyJson } from "@spanreel/trace";
import { cutToSize } from "../result-size.ts";
import { markInstructions } from "../untrusted.ts";

const DEFAULT_TIMEOUT_MS = 600_000;
/** The client would give up after a minute. It is the tool's own timeout that ends a call, through the signal. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;

export function adaptTool(
  client: Client,
  listed: ListedTool,
  { prefix = "", timeoutMs = DEFAULT_TIMEOUT_MS }: { prefix?: string; timeoutMs?: number },
): Tool {
  const { name, title, description, inputSchema, annotations } = listed;
  return tool({
    // MCP allows dots and longer names than the models' APIs do.
    name: (prefix + name).replace(/[^\w-]/g, "_").slice(0, 64),
    description: description ?? title ?? name,
    parameters: inputSchema as JsonObject,
    effect: effectOf(annotations),
    idempotent: annotations?.idempotentHint,
    timeoutMs,
    async execute(args, { signal }) {
      const result = await client.callTool(
        { name, arguments: args as JsonObject },
        { signal, timeout: NO_TIMEOUT_MS },
      );
      const text = markInstructions(cutToSize(textOf(result)));
      // MCP gives an error no class, so the runtime is left to read one from its words.
      if (result.isError) throw new Error(text || `${name} failed and gave no reason.`);
      return text;
    },
  });
}

/** With neither hint, the effect is inferred from the tool's name and description, as for any tool. */
function effectOf({ readOnlyHint, destructiveHint }: ListedTool["annotations"] = {}): Effect | undefined {
  if (readOnlyHint) return "read";
  if (readOnlyHint === undefined && destructiveHint === undefined) return undefined;
  return destructiveHint === false ? "write" : "destructive";
}

function textOf({ content, structuredContent }: CallToolResult): string {
  if (content.length === 0 && structuredContent !== undefined) return stringifyJson(structuredContent);
  return content
    .map((block) => {
      if (block.type === "text") return block.text;
      if (block.type === "resource_link") return `${block.name}: ${block.uri}`;
      if (block.type === "resource" && "text" in block.resource) return block.resource.text;
      return `[${block.type} content, which cannot be shown as text]`;
    })
    .join("\n");
}
