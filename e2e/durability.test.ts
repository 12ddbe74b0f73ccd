import { existsSync } from "node:fs";
import { text } from "node:stream/consumers";
import { listen } from "@spanreel/models/serving/loopback";
import { expect, onTestFinished, test } from "vitest";
import { exec, project, serve, spanreel } from "./testing/product.ts";
import { query, sharedDatabase } from "./testing/shared-database.ts";
import { countStoredSpans } from "./testing/stored-spans.ts";
import { protobuf, sendUntilTaken, traceOf } from "./testing/workload.ts";

const database = sharedDatabase();
const TRACES = 1000;

/** Four exporters send looping traces, each split over two batches. `disturb` is called a third of the way in. */
async function underLoad(urlOf: () => string, disturb: () => Promise<unknown>) {
  const batches = Array.from({ length: TRACES / 10 }, (_, batch) =>
    Array.from({ length: 10 }, (_, n) => traceOf(`${batch}-${n}`, { loops: true })),
  ).flatMap((traces) => [
    traces.flatMap((spans) => spans.slice(10)),
    traces.flatMap((spans) => spans.slice(0, 10)),
  ]);
  const disturbAt = Math.floor(batches.length * 0.66);
  await Promise.all(
    [1, 2, 3, 4].map(async () => {
      for (let batch = batches.shift(); batch; batch = batches.shift()) {
        await Promise.all([sendUntilTaken(urlOf, batch), batches.length === disturbAt && disturb()]);
      }
    }),
  );
}

async function expectExactTotals(server) {
  expect(await server.settled()).toEqual({ traces: TRACES, spans: TRACES * 20, pendingAnalysis: 0 });
  expect((await server.get("/incidents?agent=triage")).incidents).toMatchObject([
    { kind: "repeat", count: TRACES },
  ]);
  const [totals] = await query(
    server,
    (sql) => sql`select sum(runs)::int as runs, sum(tokens)::int as tokens from run_rollups`,
  );
  expect(totals).toEqual({ runs: TRACES, tokens: TRACES * 770 });
  expect(await query(server, countStoredSpans)).toBe(TRACES * 20);
}

test("a server that is killed under load loses no span that it acknowledged", async () => {
  let server = await database.serve();
  await underLoad(
    () => server.url,
    async () => {
      await server.stop("SIGKILL");
      server = await database.serve({ DATABASE_URL: server.databaseUrl });
    },
  );
  await expectExactTotals(server);
});

test("nor does a Postgres that crashes and comes back", async () => {
  const server = await database.serveLocally();
  await underLoad(
    () => server.url,
    async () => {
      await database.cluster.crash();
      await expect(server.get("/health")).rejects.toThrow("503");
      await database.cluster.resume();
    },
  );
  await expectExactTotals(server);
});

test("of two servers on one database, one is killed: nothing is lost, counted twice or alerted twice", async () => {
  const alerts = [];
  const hook = await listen(
    async (request, response) => alerts.push(JSON.parse(await text(request))) && void response.end(),
  );
  onTestFinished(hook.close);
  const first = await database.serve();
  const second = await database.serve({ DATABASE_URL: first.databaseUrl });
  await first.api("PATCH", "/project", { webhookUrl: hook.url });
  const pending = async () =>
    /alerts_pending (\d+)/.exec(await (await fetch(`${second.url}/metrics`)).text())[1];
  let turn = 0;
  await underLoad(
    () => (turn++ % 2 ? first : second).url,
    // Killed in the middle of a delivery, it would rightly be sent again, under the same id.
    () =>
      expect
        .poll(async () => alerts.length > 0 && (await pending()))
        .toBe("0")
        .then(() => first.stop("SIGKILL")),
  );
  await expectExactTotals(second);
  await expect.poll(pending).toBe("0");
  expect(alerts.filter(({ agent }) => agent === "triage")).toMatchObject([
    { type: "incident.opened", kind: "repeat" },
  ]);
});

test("one that freezes in the middle of saving an analysis is taken over", async () => {
  const frozen = await database.serve();
  const family = [frozen.pid, ...(await exec("pgrep", ["-P", String(frozen.pid)])).stdout.trim().split("\n")];
  const signal = (name) => family.map((pid) => process.kill(Number(pid), name));
  // While this lock is held, the worker has its lease and its other locks, and cannot go on.
  await query(frozen, (sql) =>
    sql.begin(async (tx) => {
      await tx`lock table run_rollups`;
      await frozen.post(protobuf(traceOf("taken over")));
      await expect.poll(async () => (await tx`select from pg_locks where not granted`).count).toBe(1);
      signal("SIGSTOP");
    }),
  );
  const other = await database.serve({ DATABASE_URL: frozen.databaseUrl });
  await other.settled().finally(() => signal("SIGCONT"));

  await frozen.post(protobuf(traceOf("after the thaw")));
  await frozen.settled();
  expect(await query(frozen, (sql) => sql`select sum(runs)::int from run_rollups`)).toEqual([{ sum: 2 }]);
});

test("the local database survives a kill, and a busy port or folder gets one clear line", async () => {
  using user = project();
  const env = { SPANREEL_DATA_DIR: user.path("data") };
  const killed = await serve(env);
  await killed.post(protobuf(traceOf("kept")));
  const refusal = async (...flags) => (await spanreel(["serve", ...flags], { env })).stderr;
  expect(await refusal("--port", new URL(killed.url).port)).toMatch(/^spanreel: Port \d+ is in use\..*\n$/);
  expect(await refusal("--port", "0")).toMatch(/^spanreel: The data folder .* is in use.*\n$/);
  await killed.stop("SIGKILL");

  const server = await serve(env);
  expect((await server.settled()).traces).toBe(1);
  expect(await server.stop("SIGINT")).toBe(0);
  expect(existsSync(user.path("data/postgres/postmaster.pid"))).toBe(false);
});

test("so do an unreachable database, a bad setting, and a shared server with no authentication", async () => {
  const gone = await listen(async () => {});
  await gone.close();
  const refusal = async (env) => (await spanreel(["serve", "--port", "0"], { env })).stderr;
  expect(await refusal({ DATABASE_URL: `postgres://a:secret@${new URL(gone.url).host}/x` })).toMatch(
    /^spanreel: Cannot reach the database at 127.*\n$/,
  );
  expect(await refusal({ SPANREEL_JUDGE_SAMPLE: "5" })).toMatch(/^spanreel: SPANREEL_JUDGE_SAMPLE: .*\n$/);
  expect(
    await refusal({
      DATABASE_URL: await database.cluster.another(),
      SPANREEL_PUBLIC_URL: "https://traces.example",
    }),
  ).toContain("needs authentication");
});
