import { canonicalJson, messageOf, type RequestedCall, stringifyJson } from "@spanreel/trace";
import { abortable } from "../abortable.ts";
import { Halt } from "../halt.ts";
import { classify } from "../healer/classify.ts";
import { recallFor } from "../memory/lessons.ts";
import type { RunState } from "../run-state.ts";
import type { Tool, ToolContext } from "../tools/tool.ts";
import { ToolError } from "../tools/tool-error.ts";
import type { ToolResult } from "../tools/tool-result.ts";

export type Attempted = { rejected: false; result: ToolResult } | { rejected: true; message: string };

type CallTool = (call: RequestedCall) => Promise<Attempted>;

/** Runs a call that the guards have allowed. Whatever the tool throws becomes its result. */
export async function execute(state: RunState, call: RequestedCall, callTool: CallTool): Promise<ToolResult> {
  const { harness, toolbox } = state;
  const tool = toolbox.get(call.name);
  const marks: Partial<ToolResult> = {};
  const context = contextFor(state, call, tool, marks, callTool);
  const real = async (): Promise<ToolResult> =>
    tool
      ? throughCache(state, tool, call, async () => ({
          ...(await perform(state, tool, call, context)),
          ...marks,
        }))
      : { text: `There is no tool named ${call.name}.`, errorClass: "not-found" };

  const result = await (harness.execute && !toolbox.isOwn(tool)
    ? harness.execute(call, context, real)
    : real());
  state.throwIfAborted();
  return result;
}

async function throughCache(
  state: RunState,
  tool: Tool,
  call: RequestedCall,
  work: () => Promise<ToolResult>,
): Promise<ToolResult> {
  const { cache, config, toolbox } = state;
  if (!config.cache || toolbox.isOwn(tool)) return work();
  if (tool.effect !== "read") return work().finally(() => cache.clear());
  // A tool that is polled is expected to change by itself, and code may read the clock.
  if (tool.pollingBudget !== undefined || tool.role === "code") return work();

  const key = canonicalJson([call.name, call.arguments]);
  const hit = cache.get(key);
  if (hit) return { ...hit, cacheHit: true };
  const result = await work();
  if (result.errorClass === null) cache.set(key, result);
  return result;
}

async function perform(
  state: RunState,
  tool: Tool,
  call: RequestedCall,
  context: ToolContext,
): Promise<ToolResult> {
  const { scrubber, config } = state;
  const deadline = tool.timeoutMs === undefined ? undefined : new AbortController();
  const expire = (): void =>
    deadline?.abort(new ToolError("timeout", `${tool.name} timed out after ${tool.timeoutMs} ms.`));
  const timer = deadline && setTimeout(expire, tool.timeoutMs);
  const signal = deadline ? AbortSignal.any([state.signal, deadline.signal]) : state.signal;
  try {
    const value = await abortable(signal, () => tool.execute(call.arguments, { ...context, signal }));
    const text = typeof value === "string" ? value : value === undefined ? "Done." : stringifyJson(value);
    return { text: scrubber.text(text), errorClass: null };
  } catch (error) {
    state.throwIfAborted();
    const text = scrubber.text(messageOf(error));
    const recalled = await recallFor(config.memory, `${call.name} ${text}`);
    return { text, ...classify(error), recalled };
  } finally {
    clearTimeout(timer);
  }
}

function contextFor(
  state: RunState,
  call: RequestedCall,
  tool: Tool | undefined,
  marks: Partial<ToolResult>,
  callTool: CallTool,
): ToolContext {
  const { config, toolbox, journal } = state;
  return {
    signal: state.signal,
    tools: toolbox.definitions,
    secret(name): string {
      const secret = tool?.secrets?.includes(name) ? config.secrets?.[name] : undefined;
      if (secret) return secret;
      throw new ToolError(
        "permission",
        `${call.name} has no secret named ${name}. It must be in the tool's \`secrets\` and the agent's.`,
      );
    },
    processed(...items): void {
      marks.items ??= [];
      for (const item of items.flat()) marks.items.push(state.scrubber.text(item));
    },
    progress(said): void {
      const note = state.scrubber.text(said);
      marks.progress = note;
      journal.emit({ type: "progress", tool: call.name, note });
    },
    fromCache(): void {
      marks.cacheHit = true;
    },
    async callTool(name, args): Promise<string> {
      const attempted = await callTool({ callId: null, name, arguments: args }).catch((error: unknown) => {
        if (Halt.is(error)) state.abort(error);
        throw error;
      });
      if (attempted.rejected) throw new ToolError("permission", attempted.message);
      if (attempted.result.errorClass !== null) throw new ToolError("unknown", attempted.result.text);
      return attempted.result.text;
    },
    addTool: (created) => toolbox.addCreated(created),
  };
}
