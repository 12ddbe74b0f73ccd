import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { spanreel } from "./testing/product.ts";
import { query, sharedDatabase } from "./testing/shared-database.ts";
import { idOf, protobuf, traceOf } from "./testing/workload.ts";

const database = sharedDatabase();

test("each role does its own part and no other, and together they do it all", async () => {
  const ingest = await database.serve({}, "--role", "ingest");
  const env = { DATABASE_URL: ingest.databaseUrl };
  const web = await database.serve({ ...env, SPANREEL_ROLE: "web" });
  const body = protobuf(traceOf("split"));
  expect((await ingest.post(body)).status).toBe(200);
  expect(await (await web.post(body)).text()).toContain("Ask one with the role ingest");
  await setTimeout(1000);
  expect(await web.get("/stats")).toEqual({ traces: 1, spans: 20, pendingAnalysis: 1 });

  const worker = await database.serve(env, "--role", "worker");
  await ingest.settled();
  const statuses = (path) =>
    Promise.all([ingest, worker, web].map(async ({ url }) => (await fetch(url + path)).status));
  expect(await statuses(`/traces/${idOf("split")}`)).toEqual([404, 404, 200]);
  expect(await statuses(`/api/v1/traces/${idOf("split")}`)).toEqual([200, 404, 200]);
  for (const path of ["/api/v1/health", "/metrics"]) expect(await statuses(path)).toEqual([200, 200, 200]);
  expect([ingest, worker, web].map(({ grpcUrl }) => Boolean(grpcUrl))).toEqual([true, false, false]);
});

test("a role needs a shared database, and must be one of the three", async () => {
  const refusal = async (role) => (await spanreel(["serve", "--port", "0", "--role", role])).stderr;
  expect(await refusal("web")).toContain("needs DATABASE_URL");
  expect(await refusal("all")).toContain("expected ingest, worker or web");
});

test("a replay that one server runs is followed and cancelled through another", async () => {
  const running = await database.serve({}, "--role", "web", "--golden-sets", "golden-sets");
  const other = await database.serve({ DATABASE_URL: running.databaseUrl }, "--role", "web");
  const start = () => running.api("POST", "/golden-sets/healthy/replays", {});
  const [kept, cancelled] = [await start(), await start()];
  await other.api("DELETE", `/replay-jobs/${cancelled.id}`);
  await expect.poll(() => other.get(`/replay-jobs/${kept.id}`)).toMatchObject({ status: "done" });
  expect(await running.get(`/replay-jobs/${cancelled.id}`)).toMatchObject({ status: "cancelled" });
  expect((await other.get("/replays")).replays).toMatchObject([{ id: kept.id }]);

  await query(other, (sql) => sql`update replay_jobs set status = 'running', reported_at = '2020-01-01'`);
  expect(await other.get(`/replay-jobs/${kept.id}`)).toMatchObject({
    status: "error",
    message: "The server that ran it has stopped.",
  });
});
