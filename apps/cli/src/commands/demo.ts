import { UserError } from "@spanreel/trace";
import type { Command } from "commander";
import { connectTo, type ServerFlags, withServer } from "../server-client.ts";
import { type JsonFlag, jsonOption, printResult } from "../terminal/text.ts";

export function demoCommand(program: Command): void {
  withServer(program.command("demo"))
    .description("run the example agents on a scripted model, and send their traces")
    .addOption(jsonOption())
    .action(async (flags: ServerFlags & JsonFlag) => {
      const [traces, link] = [await sendDemo(flags), connectTo(flags).link("/traces")];
      await printResult(flags, { traces, link }, `Sent ${traces} scripted runs: ${link}`);
    });
}

export async function sendDemo(flags: ServerFlags, apiKey = process.env.SPANREEL_API_KEY): Promise<number> {
  const server = connectTo(flags, apiKey);
  await server.api("GET", "/health");
  const { flush } = await import("@spanreel/runtime");
  const { runDemo } = await import("@spanreel/demo");
  const { length } = await runDemo({ url: server.url, project: flags.project, apiKey });
  if ((await flush()).dropped > 0) throw new UserError(`${server.url} did not take the demo's traces.`);
  await server.waitForAnalysis();
  return length;
}
