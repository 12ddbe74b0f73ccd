import { countOf } from "@spanreel/detect/wording";
import type { Command } from "commander";
import { connectTo, type ServerFlags, withServer } from "../server-client.ts";

export function reanalyzeCommand(program: Command): void {
  withServer(program.command("reanalyze"))
    .description("run the detectors again on a project's traces; marks and notes stay")
    .action(async (flags: ServerFlags) => {
      const server = connectTo(flags);
      const { traces } = await server.api<{ traces: number }>("POST", "/reanalyze");
      await server.waitForAnalysis();
      console.log(`Analysed ${countOf(traces, "trace")} again.`);
    });
}
