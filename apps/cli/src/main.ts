#!/usr/bin/env node
import { dbCommand } from "./commands/db.ts";
import { mcpCommand } from "./commands/mcp.ts";
import { serveCommand } from "./commands/serve.ts";
import { runProgram } from "./program.ts";

await runProgram(serveCommand, dbCommand, mcpCommand);
