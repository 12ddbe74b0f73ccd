import type { Command } from "commander";

export function initCommand(program: Command): void {
  program
    .command("init")
    .description("write a working agent, a golden set and a CI workflow")
    .argument("[dir]", "the project's folder", ".")
    .action(async (folder: string) => (await import("../starter.ts")).writeStarter(folder));
}
