#!/usr/bin/env node
import { mcpCommand } from "./commands/mcp.ts";
import { serveCommand } from "./commands/serve.ts";
import { runProgram } from "./program.ts";

await runProgram(serveCommand, mcpCommand);
