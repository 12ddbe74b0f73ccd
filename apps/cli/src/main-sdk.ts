#!/usr/bin/env node
import { UserError } from "@spanreel/trace";
import { mcpCommand } from "./commands/mcp.ts";
import { runProgram } from "./program.ts";

// The command line of `@spanreel/sdk`, which has no server in it.
await runProgram(mcpCommand, (program) => {
  program
    .command("serve", { hidden: true })
    .allowUnknownOption()
    .allowExcessArguments()
    .action(() => {
      throw new UserError("@spanreel/sdk has no server. Install the package spanreel in its place.");
    });
});
