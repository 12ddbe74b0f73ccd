import type { Command } from "commander";
import { exitWhenWritten } from "../exit-code.ts";
import { positiveNumber } from "../number-option.ts";
import type { RecordFlags } from "../record-cases.ts";
import { onlyOption } from "../replay-options.ts";
import { withCaseOptions } from "./golden.ts";

export function recordCommand(program: Command): void {
  withCaseOptions(program.command("record"))
    .description("make a case from one live run of a set's agent or command; its tools really run")
    .argument("[task]", "with none, each case that lacks a recording is recorded")
    .addOption(onlyOption("record again"))
    .option("--model <model>", "in place of the one that the agent or program asks for")
    .option("--timeout <seconds>", "for each run. Default: 600", positiveNumber)
    .action(async (task: string | undefined, flags: RecordFlags) => {
      const { recordCases } = await import("../record-cases.ts");
      for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(130));
      await exitWhenWritten(await recordCases(task, flags));
    });
}
