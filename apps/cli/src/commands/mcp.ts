import type { Command } from "commander";
import { connectTo, type ServerFlags, withServer } from "../server-client.ts";

export function mcpCommand(program: Command): void {
  withServer(program.command("mcp"))
    .description(
      "let a coding agent read incidents, diagnoses and steps, over MCP on standard input and output",
    )
    .action(async (flags: ServerFlags) =>
      (await import("../mcp-server.ts")).serveMcp(connectTo(flags), program.version() ?? ""),
    );
}
