import type { Client, Transport } from "@modelcontextprotocol/client";
import type { Tool } from "@spanreel/runtime";
import { messageOf, UserError } from "@spanreel/trace";
import { adaptTool } from "./adapt-tool.ts";

/** A program to start and talk to over stdio, or a Streamable HTTP endpoint. */
export type McpServer = (
  | { command: string; args?: string[]; env?: Record<string, string>; cwd?: string }
  | { url: string; headers?: Record<string, string> }
) & {
  /** Goes before each tool's name, to keep two servers' tools apart. */
  prefix?: string;
  /** For each call. Default: ten minutes. */
  timeoutMs?: number;
};

export interface McpTools {
  tools: Tool[];
  /** Disconnects, and ends the server if it was started here. */
  close(): Promise<void>;
}

/** Tries the current handshake, and then the older one. Some older servers do not answer the first at all. */
const NEGOTIATION = { mode: "auto", probe: { timeoutMs: 15_000 } } as const;

/** Connects to an MCP server and gives its tools, as they are listed now. */
export async function mcpTools(server: McpServer): Promise<McpTools> {
  const mcp = await import("@modelcontextprotocol/client");
  const client: Client = new mcp.Client(
    { name: "spanreel", version: "1" },
    { versionNegotiation: NEGOTIATION },
  );
  try {
    await client.connect(await transportTo(server));
    const { tools } = await client.listTools();
    return {
      tools: tools.map((listed) => adaptTool(client, listed, server)),
      close: () => client.close(),
    };
  } catch (error) {
    await client.close();
    const name = "url" in server ? server.url : server.command;
    throw new UserError(`Cannot get tools from the MCP server ${name}: ${messageOf(error)}`, {
      cause: error,
    });
  }
}

async function transportTo(server: McpServer): Promise<Transport> {
  if ("url" in server) {
    const { StreamableHTTPClientTransport } = await import("@modelcontextprotocol/client");
    return new StreamableHTTPClientTransport(new URL(server.url), {
      requestInit: { headers: server.headers },
    });
  }
  const { StdioClientTransport } = await import("@modelcontextprotocol/client/stdio");
  return new StdioClientTransport(server);
}
