import { plural } from "@spanreel/trace";
import type { Command } from "commander";
import { connectTo, type ServerFlags, withServer } from "../server-client.ts";
import { type JsonFlag, jsonOption, printResult } from "../terminal/text.ts";

export function reanalyzeCommand(program: Command): void {
  withServer(program.command("reanalyze"))
    .description("run the detectors again on a project's traces; marks and notes stay")
    .addOption(jsonOption())
    .action(async (flags: ServerFlags & JsonFlag) => {
      const server = connectTo(flags);
      const { traces } = await server.api<{ traces: number }>("POST", "/reanalyze");
      await server.waitForAnalysis();
      await printResult(flags, { traces }, `Analysed ${plural(traces, "trace")} again.`);
    });
}
