import type { Command } from "commander";

export function initCommand(program: Command): void {
  program
    .command("init")
    .description("write a golden set and a CI workflow, for your own program or for a new agent")
    .argument("[dir]", "the project's folder", ".")
    .option("--command <command>", 'how your agent is started from that folder, such as "python agent.py"')
    .action(async (folder: string, { command }: { command?: string }) =>
      command === undefined
        ? (await import("../starter.ts")).writeStarter(folder)
        : (await import("../command-starter.ts")).writeCommandSet(folder, command),
    );
}
