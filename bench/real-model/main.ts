// npm run bench:model -- [--size 135M|360M|1.7B] [--actions json|native] [--tasks N] [--data DIR].
// docs/local-models.md has the method.
import { parseArgs } from "node:util";
import { flush } from "@spanreel/sdk";
import getPort from "get-port";
import { project, serve, spanreel } from "../../e2e/testing/product.ts";
import { serveLocalModel } from "../../scripts/local-model/llama-server.ts";
import { type Attempt, attempt, DEFENCES } from "./attempt.ts";
import { TASKS } from "./tasks.ts";

const { values } = parseArgs({
  options: {
    size: { type: "string", default: "1.7B" },
    actions: { type: "string", default: "json" },
    tasks: { type: "string" },
    data: { type: "string" },
  },
});

function report(version: string, attempts: Attempt[]) {
  const count = (figure: (one: Attempt) => unknown) =>
    attempts.reduce((sum, one) => sum + Number(figure(one)), 0);
  const isFlagged = ({ result }: Attempt) => result.summary.modes.length > 0;
  console.log(`${version}
  Succeeded: ${count(({ succeeded }) => succeeded)} of ${attempts.length}
  Unasked writes: ${count(({ unaskedWrites }) => unaskedWrites)}
  Tokens: ${count(({ result: { summary } }) => summary.inputTokens + summary.outputTokens)}
  Failed and flagged: ${count((one) => !one.succeeded && isFlagged(one))}
  Failed, though ok and not flagged: ${count((one) => !one.succeeded && one.result.status === "ok" && !isFlagged(one))}
  Succeeded and flagged: ${count((one) => one.succeeded && isFlagged(one))}`);
}

async function main() {
  using scratch = project();
  await using local = await serveLocalModel(values.size, await getPort({ host: "127.0.0.1" }));
  const server = await serve({}, "--data-dir", values.data ?? scratch.path("data"));
  process.env.OPENAI_BASE_URL = local.url;
  const model = `openai/${local.id}?actions=${values.actions}&temperature=0&maxTokens=200`;
  const variants = Object.entries(DEFENCES).map(([name, defences]) => ({
    version: `${values.size}-${values.actions}-defences-${name}`,
    defences,
    attempts: [] as Attempt[],
  }));
  try {
    for (const task of TASKS.slice(0, Number(values.tasks ?? TASKS.length))) {
      for (const { version, defences, attempts } of variants) {
        const made = await attempt(task, { model, version, defences, url: server.url });
        const { traceId, status, summary } = made.result;
        if (!summary.outputTokens) throw new Error(`The model wrote nothing in ${traceId}.`);
        attempts.push(made);
        await flush();
        await server.api("POST", `/traces/${traceId}/scores`, { success: Number(made.succeeded) });
        console.error(made.succeeded ? "✓" : "✗", traceId, version, status, ...summary.modes, task.task);
      }
    }
    await server.settled();
    for (const { version, attempts } of variants) report(version, attempts);
    const versions = variants.flatMap(({ version }) => ["--agent-version", version]);
    const { code, output } = await spanreel(["compare", ...versions], { env: server.env });
    console.log(output);
    if (code === 2) process.exitCode = code;
  } finally {
    await server.stop();
  }
}

await main();
