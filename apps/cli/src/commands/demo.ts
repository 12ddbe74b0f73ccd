import type { Command } from "commander";
import { connectTo, type ServerFlags, withServer } from "../server-client.ts";
import { type JsonFlag, jsonOption, printResult } from "../terminal/text.ts";

export function demoCommand(program: Command): void {
  withServer(program.command("demo"))
    .description(
      "send two weeks of traces of the example agents on a scripted model, and a few of a real one",
    )
    .addOption(jsonOption())
    .action(async (flags: ServerFlags & JsonFlag) => {
      const { sendDemo } = await import("../demo/send-demo.ts");
      const server = connectTo(flags);
      const [traces, link] = [await sendDemo(server), server.link("/traces")];
      await printResult(flags, { traces, link }, `Sent ${traces} demo runs: ${link}`);
    });
}
