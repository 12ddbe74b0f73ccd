import { mockAnthropic } from "@spanreel/models/testing/mock-anthropic";
import { mcpTools } from "@spanreel/sdk";
import { openStore } from "@spanreel/store/open-store";
import { expect, onTestFinished, test } from "vitest";
import { CLI, spanreel } from "./testing/product.ts";
import { query, sharedDatabase } from "./testing/shared-database.ts";
import { idOf, protobuf, traceOf } from "./testing/workload.ts";

const database = sharedDatabase();

async function send(server, names, shape = { loops: true }) {
  await server.post(protobuf(names.flatMap((name) => traceOf(name, shape))));
  await server.settled();
}

/** The rows that each model holds, through Prisma, which also shows that the migrations match its schema. */
async function rowCounts(databaseUrl) {
  const { prisma, close } = await openStore(databaseUrl);
  const models = Object.keys(prisma).filter((name) => /^[a-z]/.test(name) && prisma[name]?.findMany);
  const counts = await Promise.all(
    models.map(async (name) => [name, (await prisma[name].findMany()).length]),
  ).finally(close);
  return Object.fromEntries(counts.filter(([, count]) => count > 0));
}

test("marks change the incidents, and survive another analysis", async () => {
  const server = await database.serve();
  await send(server, ["flagged"]);
  await send(server, ["quiet"], {});
  const [finding] = (await server.get(`/traces/${idOf("flagged")}/annotations`)).findings;
  await server.api("PUT", `/traces/${idOf("quiet")}/marks/run`, {
    verdict: "wrong",
    reason: "A first thought",
  });
  await server.settled();
  await server.api("PUT", `/traces/${idOf("flagged")}/marks/${finding.id}`, {
    verdict: "wrong",
  });
  await server.api("PUT", `/traces/${idOf("quiet")}/marks/run`, {
    verdict: "wrong",
    reason: "The disk was not full",
  });
  expect((await spanreel(["reanalyze"], server)).stdout).toBe("Analysed 2 traces again.\n");
  expect((await server.get("/incidents")).incidents).toMatchObject([
    { kind: "marked-wrong", message: "The disk was not full" },
  ]);
  expect((await server.get("/traces?mode=loop")).traces).toEqual([]);
  expect(await server.get(`/traces/${idOf("flagged")}`)).toMatchObject({
    modes: [],
    findings: [{ kind: "repeat" }],
  });
});

test("retention, and deleting a trace or a project, leave nothing behind", async () => {
  const server = await database.serve();
  await send(server, ["old"]);
  await query(server, (sql) => sql`update traces set last_seen_at = now() - interval '3 days'`);
  // It is the arrival that counts, and not the sender's clock.
  await send(server, ["new"], { loops: true, startedAt: Date.UTC(2001, 0) });
  await server.api("POST", `/traces/${idOf("new")}/notes`, { text: "x" });
  await server.api("PATCH", "/project", { retentionDays: 2 });
  await expect
    .poll(async () => (await server.get("/traces")).traces.map(({ id }) => id))
    .toEqual([idOf("new")]);
  await server.api("DELETE", `/traces/${idOf("new")}`);
  expect(await rowCounts(server.databaseUrl)).toEqual({ project: 1, setting: 1 });

  await spanreel(["projects", "create", "side"], server);
  const key = (await spanreel(["keys", "create", "ci", "--project", "side"], server)).stdout.trim();
  await server.post(protobuf(traceOf("side", { loops: true })), { authorization: `Bearer ${key}` });
  expect([
    (await server.settled({ "x-spanreel-project": "side" })).traces,
    (await server.settled()).traces,
  ]).toEqual([1, 0]);
  await spanreel(["projects", "delete", "side", "--yes"], server);
  expect(await rowCounts(server.databaseUrl)).toEqual({ project: 1, setting: 1 });
});

test("the server's judge adds its finding, and stops at its cap", async () => {
  const verdict = {
    text: JSON.stringify({ reason: "It read the wrong log.", verdict: "strayed", step: 3 }),
    usage: { inputTokens: 1e6 },
  };
  await using api = await mockAnthropic(() => verdict);
  const server = await database.serve({
    ...api.env,
    SPANREEL_JUDGE: "anthropic/claude-haiku-4-5",
    SPANREEL_JUDGE_SAMPLE: "1",
  });
  await send(server, ["a", "b", "c"], {});
  await expect.poll(async () => (await server.get("/traces?kind=judged-drift")).traces.length).toBe(1);
  await server.stop();
  expect(api.bodies).toHaveLength(2);
});

test("a coding agent reads an incident, its diagnosis and its steps over MCP", async () => {
  const server = await database.serve();
  await send(server, ["a"]);
  const { tools, close } = await mcpTools({
    command: process.execPath,
    args: [CLI, "mcp", "--url", server.url],
  });
  onTestFinished(close);
  const use = (name, args) =>
    tools.find((tool) => tool.name === name).execute(args, { signal: new AbortController().signal });
  expect(await use("list_incidents", {})).toContain(idOf("a"));
  expect(await use("get_diagnosis", { traceId: idOf("a") })).toContain('"steps":[3,5,');
  expect(await use("get_steps", { traceId: idOf("a"), from: 3, limit: 1 })).toContain("read_log(");
});
