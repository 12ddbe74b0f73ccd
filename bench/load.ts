import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import type { Server } from "../e2e/testing/product.ts";
import { protobuf, traceOf } from "../e2e/testing/workload.ts";
import { msOf } from "./measure.ts";

export const TRACES_A_REQUEST = 25;
export const SPANS_A_REQUEST = TRACES_A_REQUEST * 20;
export const SPANS_A_LOAD = 100_000;
const CLIENTS = 4;
const DAY_MS = 86_400_000;

export interface Request {
  body: Uint8Array;
  /** Of its last trace. */
  traceId: string;
}

/** Makes traces, and requests of their spans. A generator is a module with `rng`, `makeTrace` and `encode`. */
async function makerOf(generator: string | undefined, seed: number, startedAt: number) {
  const outside = generator && (await import(pathToFileURL(generator).href));
  const random = outside?.rng(seed);
  let made = 0;
  function nextTrace() {
    const at = startedAt + made++ * 1000;
    return (
      outside?.makeTrace(random, at) ?? traceOf(`${seed}-${made}`, { loops: made % 20 === 0, startedAt: at })
    );
  }
  return {
    traces: (length: number) => Array.from({ length }, nextTrace),
    request: (spans): Request => ({
      body: (outside?.encode ?? protobuf)(spans),
      traceId: spans.at(-1).traceId,
    }),
  };
}

/** Gives a function that makes the next request. */
export async function requestsOf(generator: string | undefined, seed: number, startedAt: number) {
  const { traces, request } = await makerOf(generator, seed, startedAt);
  return () => request(traces(TRACES_A_REQUEST).flat());
}

/** Each seed's runs are on another of the last 20 days. */
const startOf = (seed: number) => Date.now() - (((seed * 4) % 19) + 1) * DAY_MS;

/** The requests of one load, made before the clock starts. */
export async function makeLoad(generator: string | undefined, seed: number, spans = SPANS_A_LOAD) {
  return Array.from({ length: spans / SPANS_A_REQUEST }, await requestsOf(generator, seed, startOf(seed)));
}

/** The same load as runs that outlast an exporter's batch: each trace comes in four requests, with its root last. */
export async function makeSplitLoad(generator: string | undefined, seed: number) {
  const { traces, request } = await makerOf(generator, seed, startOf(seed));
  const quarterOf = (spans, quarter: number) =>
    spans.toSorted((a, b) => isRoot(a) - isRoot(b)).slice(quarter * 5, quarter * 5 + 5);
  const requests: Request[] = [];
  while (requests.length < SPANS_A_LOAD / SPANS_A_REQUEST) {
    const running = Array.from({ length: 10 }, () => traces(TRACES_A_REQUEST * 4));
    for (const quarter of [0, 1, 2, 3])
      for (const some of running) requests.push(request(some.flatMap((spans) => quarterOf(spans, quarter))));
  }
  return requests;
}

const isRoot = (span) => Number(!span.parent && !span.parentSpanId);

/** Sends as an exporter does, and gives how often it was told to try again. */
export async function send(server: Server, { body }: Request): Promise<number> {
  for (let retries = 0; ; retries++) {
    const response = await server.post(body);
    const reply = await response.text();
    if (response.ok) return retries;
    if (response.status !== 503) throw new Error(`A request was refused: ${response.status} ${reply}`);
    await setTimeout(1000 * Number(response.headers.get("retry-after") ?? 1));
  }
}

export async function sendAll(server: Server, requests: Request[]): Promise<number> {
  // Making the requests may have blocked this thread while the server closed its connections, which it now notices.
  await setTimeout(10);
  const left = requests.toReversed();
  let retries = 0;
  async function exporter() {
    for (let request = left.pop(); request; request = left.pop()) {
      const again = await send(server, request);
      retries += again;
    }
  }
  await Promise.all(Array.from({ length: CLIENTS }, exporter));
  return retries;
}

/** Waits until no trace is due. It asks `/metrics`, whose cost does not grow with the database. */
export async function analysed(server: Server) {
  while (!/^spanreel_analysis_backlog 0$/m.test(await (await fetch(`${server.url}/metrics`)).text()))
    await setTimeout(100);
}

/** The spans a second, from the first request until the last trace is analysed. */
export async function rateOf(server: Server, requests: Request[]) {
  const ms = await msOf(() => sendAll(server, requests).then(() => analysed(server)));
  return (requests.length * SPANS_A_REQUEST) / (ms / 1000);
}

export async function expectStored(server: Server, spans: number) {
  const stats = await server.settled();
  if (stats.spans !== spans) throw new Error(`${stats.spans} spans were stored, not ${spans}.`);
}
