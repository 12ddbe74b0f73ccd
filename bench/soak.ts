import { setTimeout } from "node:timers/promises";
import { chat, said, span, toolRun } from "@spanreel/trace/testing/spans";
import { type Server, serve } from "../e2e/testing/product.ts";
import { countStoredSpans } from "../e2e/testing/stored-spans.ts";
import { idOf, imageChat, integerBomb, protobuf, stall, tooLargeToAnalyse } from "../e2e/testing/workload.ts";
import { requestsOf, SPANS_A_REQUEST, send } from "./load.ts";
import { msOf, percentile, report } from "./measure.ts";
import { get, megabytes, type Options, start } from "./stack.ts";

const REST_MS = 5000;

/** Sends spans one by one, and gives how many there were. */
async function store(server: Server, name: string, spans) {
  const traceId = idOf(name);
  for (const one of spans) await send(server, { body: protobuf([{ ...one, traceId }]), traceId });
  return spans.length;
}

const result = (text: string) => [span(1, null, toolRun("read", {}, text, "c"))];

/** Each gives the number of spans that it has stored. */
const BAD_INPUTS: ((server: Server, name: string) => Promise<number>)[] = [
  (server, name) => store(server, name, imageChat(name, 100, 3e6)),
  async (server) => {
    const stalled = [await stall(server.url, 60 * 2 ** 20, 50 * 2 ** 20)];
    stalled.push(...(await Promise.all(Array.from({ length: 150 }, () => stall(server.url, 10_000, 1024)))));
    await Promise.all(stalled.map(({ reply }) => reply));
    return 0;
  },
  (server, name) => store(server, name, tooLargeToAnalyse(name, 20e6)),
  async (server) => {
    const { status } = await server.post(integerBomb(16e6), { "content-encoding": "gzip" });
    if (status !== 413) throw new Error(`16 million integers were answered with ${status}.`);
    return 0;
  },
  (server, name) => {
    const nested = JSON.stringify({ body: JSON.stringify(Array(60_000).fill({ name: "a" })) });
    return store(server, name, result(nested.slice(0, 600_000)));
  },
  (server, name) => store(server, name, result(`e${"\u0301\u0316".repeat(150_000)}`)),
  async (server, name) => {
    await store(server, name, [
      span(1, null, chat([said("user", "Hi")], said("assistant", ">".repeat(2990)))),
    ]);
    await get(server, `/traces/${idOf(name)}`);
    return 1;
  },
];

/** Sends the load at a steady rate, with one bad input after another beside it, to a server with a 1 GB heap. */
export async function soak({ load: generator, minutes = "10", rate = "2500" }: Options) {
  await using bench = await start((url) =>
    serve({ DATABASE_URL: url, NODE_OPTIONS: "--max-old-space-size=1024" }),
  );
  const { server, sql } = bench;
  const [startedAt, ms] = [Date.now(), Number(minutes) * 60_000];
  const nextRequest = await requestsOf(generator, 1, startedAt);
  const sent = { spans: 0, badInputs: 0, retries: 0 };

  async function sendBadInputs() {
    while (Date.now() < startedAt + ms) {
      const stored = await BAD_INPUTS[sent.badInputs % BAD_INPUTS.length](server, `bad ${sent.badInputs++}`);
      sent.spans += stored;
      await setTimeout(REST_MS);
    }
  }

  /** Gives the time from the first try until the request's last trace can be read. */
  function sendHealthy() {
    const request = nextRequest();
    return msOf(async () => {
      const retries = await send(server, request);
      sent.retries += retries;
      sent.spans += SPANS_A_REQUEST;
      do await setTimeout(100);
      while (!(await server.get(`/traces/${request.traceId}`).catch(() => null)));
    });
  }

  const bad = sendBadInputs();
  const healthy: Promise<number>[] = [];
  for (let due = 0; due < ms; due += (1000 * SPANS_A_REQUEST) / Number(rate)) {
    await setTimeout(Math.max(0, startedAt + due - Date.now()));
    healthy.push(sendHealthy());
  }
  const [waits] = await Promise.all([Promise.all(healthy), bad]);

  // The same process answers as at the start, since nothing here would start it again.
  await server.settled();
  const count = await countStoredSpans(sql);
  report("Soak: spans acknowledged", sent.spans, "spans");
  report("Lost", sent.spans - count, "spans");
  report("Bad inputs", sent.badInputs, "");
  report("Traces set aside", (await server.get("/health")).setAside ?? 0, "");
  report("Healthy requests that had to be sent again", sent.retries, "");
  for (const share of [0.5, 0.99, 1])
    report(
      `From sending a healthy trace until it is analysed, p${share * 100}`,
      percentile(share, waits) / 1000,
      "s",
    );
  if (process.platform === "linux") report("Memory at its peak", megabytes(server, "VmHWM"), "MB");
}
