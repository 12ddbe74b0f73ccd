import type { Command } from "commander";
import { ExitCode, exitWhenWritten } from "../exit-code.ts";
import type { CaseFlags } from "../golden-add.ts";
import { positiveNumber } from "../number-option.ts";
import { withCaseOptions } from "./golden.ts";

export function recordCommand(program: Command): void {
  withCaseOptions(program.command("record"))
    .description("make a case from one live run of a set's agent or command; its tools really run")
    .argument("<task>")
    .option("--model <model>", "in place of the one that the agent or program asks for")
    .option("--timeout <seconds>", "default: 600", positiveNumber)
    .action(async (task: string, flags: CaseFlags & { model?: string; timeout?: number }) => {
      const { loadSet } = await import("@spanreel/replay/golden/golden-set");
      const { record } = await import("@spanreel/replay/record");
      const { printCase } = await import("../golden-add.ts");
      const { name, model, asRecorded, redactPersonal: redactPersonalData, timeout: timeoutSeconds } = flags;
      for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(130));
      printCase(
        await record(await loadSet(flags.set), task, {
          name,
          model,
          asRecorded,
          redactPersonalData,
          timeoutSeconds,
        }),
        flags,
      );
      await exitWhenWritten(ExitCode.ok);
    });
}
