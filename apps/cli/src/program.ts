import { UserError } from "@spanreel/trace";
import { Command, CommanderError } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { checkCommand } from "./commands/check.ts";
import { compareCommand } from "./commands/compare.ts";
import { demoCommand } from "./commands/demo.ts";
import { exportCommand } from "./commands/export.ts";
import { goldenCommand } from "./commands/golden.ts";
import { importCommand } from "./commands/import.ts";
import { initCommand } from "./commands/init.ts";
import { keysCommand } from "./commands/keys.ts";
import { projectsCommand } from "./commands/projects.ts";
import { reanalyzeCommand } from "./commands/reanalyze.ts";
import { recordCommand } from "./commands/record.ts";
import { replayCommand } from "./commands/replay.ts";
import { runCommand } from "./commands/run.ts";
import { ExitCode } from "./exit-code.ts";

type AddCommand = (program: Command) => void;

// Each command imports its heavy parts only when it runs, so that the others start quickly.
const COMMANDS: AddCommand[] = [
  ...[
    initCommand,
    demoCommand,
    checkCommand,
    importCommand,
    runCommand,
    goldenCommand,
    recordCommand,
    replayCommand,
    compareCommand,
  ],
  ...[exportCommand, reanalyzeCommand, projectsCommand, keysCommand],
];

/** Runs the command line, with the commands that both packages have and any further ones. */
export async function runProgram(...further: AddCommand[]): Promise<void> {
  const program = new Command("spanreel")
    .description("Find out that an agent's run went wrong, where and why, and turn it into a test.")
    .version(manifest.version)
    .exitOverride();
  for (const addCommand of [...further, ...COMMANDS]) addCommand(program);
  // What a user's agent or detector logs would spoil the JSON.
  program.hook("preAction", (_, command) => {
    if (command.opts().json) globalThis.console = new console.Console(process.stderr);
  });

  // `spanreel check ... | head` closes the pipe early, which is not a failure.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
    process.exit();
  });

  try {
    await program.parseAsync();
  } catch (error) {
    if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? ExitCode.ok : ExitCode.error);
    console.error(UserError.is(error) ? `spanreel: ${error.message}` : error);
    process.exit(ExitCode.error);
  }
}
