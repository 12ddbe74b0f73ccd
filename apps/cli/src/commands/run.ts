import { describeStep } from "@spanreel/replay/describe-step";
import { excerpt } from "@spanreel/replay/wording";
import type { RunEvent } from "@spanreel/runtime";
import { stringifyJson } from "@spanreel/trace";
import type { Command } from "commander";
import colors from "picocolors";
import { loadAnalysis, pricesOption } from "../analysis-options.ts";
import { ExitCode, exitWhenWritten } from "../exit-code.ts";
import { positiveNumber } from "../number-option.ts";
import { connectTo, type ServerFlags, withServer } from "../server-client.ts";
import { formatSummary } from "../terminal/summary.ts";
import { print, printable, printableLines } from "../terminal/text.ts";

interface Flags extends ServerFlags {
  model?: string;
  agent?: string;
  workspace: string;
  readOnly?: boolean;
  timeout?: number;
  prices?: string;
  json?: boolean;
}

export function runCommand(program: Command): void {
  withServer(program.command("run"))
    .description("run an agent and print its summary; the trace goes to the server if one is up")
    .argument("<task>")
    .option("--model <model>", "anthropic/<id> or openai/<id>. Default: the agent's own")
    .option(
      "--agent <file>",
      "a module that exports an agent. Default: the built-in one, with file tools and run_code",
    )
    .option("--workspace <dir>", "the folder that the built-in agent may not leave", ".")
    .option("--read-only", "offer no tool that writes")
    .option("--timeout <seconds>", "stop the run after this long", positiveNumber)
    .option("--json", "print the summary as JSON, and nothing else")
    .addOption(pricesOption())
    .action(async (task: string, flags: Flags) => exitWhenWritten(await run(task, flags)));
}

async function run(task: string, flags: Flags): Promise<ExitCode> {
  const { flush, loadAgent, runAgent } = await import("@spanreel/runtime");
  const own = flags.agent
    ? (await loadAgent(flags.agent)).config
    : (await import("../built-in-agent.ts")).builtInAgent(flags.workspace);
  const server = connectTo(flags);
  const isTraced = own.telemetry !== false && (await server.isUp());
  if (flags.url && own.telemetry !== false && !isTraced)
    console.error(`spanreel: ${server.url} does not answer, so the trace is not kept.`);
  const { prices } = await loadAnalysis(flags);
  const telemetry = isTraced && { ...own.telemetry, url: server.url, project: flags.project };

  const interrupted = new AbortController();
  process.once("SIGINT", () => interrupted.abort());
  const limits = { ...own.limits, seconds: flags.timeout ?? own.limits?.seconds };
  const result = await runAgent({ ...own, telemetry, limits, prices: { ...own.prices, ...prices } }, task, {
    model: flags.model,
    signal: interrupted.signal,
    scope: flags.readOnly ? { readOnly: true } : undefined,
    onEvent: printStep,
  });
  const { dropped } = await flush();

  const answer = result.status === "ok" && result.answer ? `${printableLines(result.answer)}\n\n` : "";
  await print(flags.json ? stringifyJson(result.summary) : `\n${answer}${formatSummary(result.summary)}`);
  if (isTraced && dropped === 0) console.error(server.traceLink(result.traceId));
  if (result.status === "error" && flags.json) console.error(`spanreel: ${printable(result.message)}`);
  if (result.status === "error") return ExitCode.error;
  return result.status === "stopped" || result.summary.modes.length > 0 ? ExitCode.failed : ExitCode.ok;
}

function printStep(event: RunEvent): void {
  if (
    event.type !== "step" ||
    event.step.type === "user" ||
    (event.step.type === "model" && event.step.error === null)
  )
    return;
  const line = printable(excerpt(describeStep(event.step), 160));
  console.error(
    event.step.type === "tool" && event.step.outcome === "ok" ? colors.dim(line) : colors.yellow(line),
  );
}
