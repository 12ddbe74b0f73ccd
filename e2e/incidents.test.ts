import { createHmac } from "node:crypto";
import { text } from "node:stream/consumers";
import { listen } from "@spanreel/models/serving/loopback";
import { mockAnthropic } from "@spanreel/models/testing/mock-anthropic";
import { mcpTools } from "@spanreel/sdk";
import { openStore } from "@spanreel/store/open-store";
import { expect, onTestFinished, test } from "vitest";
import { CLI, spanreel } from "./testing/product.ts";
import { sharedDatabase } from "./testing/shared-database.ts";
import { idOf, protobuf, traceOf } from "./testing/workload.ts";

const database = sharedDatabase();

async function send(server, names, shape = { loops: true }) {
  await server.post(protobuf(names.flatMap((name) => traceOf(name, shape))));
  await server.settled();
}

async function webhook(statuses: number[] = []) {
  const received = [];
  const { url, close } = await listen(async (request, response) => {
    received.push({ headers: request.headers, body: await text(request) });
    response.writeHead(statuses.shift() ?? 200).end();
  });
  onTestFinished(close);
  return { url, received, types: () => received.map(({ body }) => JSON.parse(body).type) };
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

test("an incident alerts once, signed and retried; it reopens when it comes back, unless muted", async () => {
  const [server, hook] = [await database.serve(), await webhook([500])];
  const { webhookSecret } = await server.api("PATCH", "/project", { webhookUrl: hook.url });
  const shape = { loops: true, attributes: { "gen_ai.agent.name": "<!channel>" } };
  await send(server, ["a", "b"], shape);
  await expect.poll(() => hook.received.length).toBe(2);
  const [failed, { headers, body }] = hook.received;
  const signature = createHmac("sha256", Buffer.from(webhookSecret.slice(6), "base64")).update(
    `${headers["webhook-id"]}.${headers["webhook-timestamp"]}.${body}`,
  );
  expect(headers).toMatchObject({
    "webhook-id": failed.headers["webhook-id"],
    "webhook-signature": `v1,${signature.digest("base64")}`,
  });
  expect(JSON.parse(body).text).toMatch(
    /^New incident: Repeated call in &lt;!channel&gt;\n.*called 6 times[\s\S]*\/incidents\//,
  );

  const [{ id, ...incident }] = (await server.get("/incidents")).incidents;
  expect(incident).toMatchObject({
    count: 2,
    tool: "read_log",
    models: ["claude-haiku-4-5"],
    status: "open",
  });
  const statusAfter = async (status, act) => {
    await server.api("PATCH", `/incidents/${id}`, { status });
    await act();
    return (await server.get(`/incidents/${id}`)).status;
  };
  expect(await statusAfter("resolved", () => spanreel(["reanalyze"], server))).toBe("resolved");
  expect(await statusAfter("resolved", () => send(server, ["c"], shape))).toBe("open");
  expect(await statusAfter("muted", () => send(server, ["d"], shape))).toBe("muted");
  await expect.poll(() => hook.types().slice(1)).toEqual(["incident.opened", "incident.reopened"]);
});

test("a fail mode's rate alerts when it passes its limit", async () => {
  const [server, hook] = [await database.serve(), await webhook()];
  await send(
    server,
    Array.from({ length: 20 }, (_, n) => n),
  );
  await server.api("PATCH", "/project", { webhookUrl: hook.url, rateLimits: { loop: 0.5, hijack: 0 } });
  await expect.poll(hook.types).toEqual(["rate.exceeded"]);
});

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
  await send(server, ["old"], { loops: true, startedAt: Date.now() - 3 * 86_400_000 });
  await send(server, ["new"]);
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
