import { createHmac } from "node:crypto";
import { text } from "node:stream/consumers";
import { listen } from "@spanreel/models/serving/loopback";
import { afterAll, describe, test } from "vitest";
import { spanreel } from "./testing/product.ts";
import { sharedDatabase } from "./testing/shared-database.ts";
import { idOf, protobuf, traceOf } from "./testing/workload.ts";

const database = sharedDatabase();
const hooks = [];
afterAll(() => Promise.all(hooks.map(({ close }) => close())));
const named = (agent) => ({ loops: true, attributes: { "gen_ai.agent.name": agent } });
const twenty = Array.from({ length: 20 }, (_, n) => n);

async function send(server, names, shape = { loops: true }, change = (spans) => spans) {
  await server.post(protobuf(names.flatMap((name) => change(traceOf(name, shape)))));
  await server.settled();
}

async function webhook(statuses: number[] = []) {
  const received = [];
  const hook = await listen(async (request, response) => {
    received.push({ headers: request.headers, body: await text(request) });
    response.writeHead(statuses.shift() ?? 200).end();
  });
  hooks.push(hook);
  const events = () => received.map(({ body }) => JSON.parse(body));
  return { url: hook.url, received, events, types: () => events().map(({ type }) => type) };
}

async function watched(statuses?: number[]) {
  const [server, hook] = [await database.serve(), await webhook(statuses)];
  await server.api("PATCH", "/project", { webhookUrl: hook.url });
  return { server, hook };
}

/** Waits for the alert of a later incident, by when any that was due before it has come too. Gives those. */
async function allAlerts({ server, hook, expect }) {
  const agent = `marker ${hook.received.length}`;
  await send(server, [agent], named(agent));
  await expect.poll(() => hook.events().some((event) => event.agent === agent)).toBe(true);
  return hook.events().filter((event) => !event.agent?.startsWith("marker"));
}

// Each waits for its traces to settle, which takes time and no work.
describe.concurrent("alerts", () => {
  test("an incident alerts once, signed and retried; it reopens when it comes back, unless muted", async ({
    expect,
  }) => {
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
    await expect.poll(() => hook.types().slice(1)).toEqual(["incident.opened", "incident.reopened"]);
    expect(await statusAfter("muted", () => send(server, ["d"], shape))).toBe("muted");
  });

  test("a run that is still arriving raises none, and a false alarm does not silence the real incident", async ({
    expect,
  }) => {
    const { server, hook } = await watched();
    const [root, ...rest] = traceOf("slow", { loops: true });
    await server.post(protobuf(rest));
    expect(await allAlerts({ server, hook, expect })).toEqual([]);
    await server.post(protobuf([root]));
    await expect.poll(() => hook.events().filter(({ agent }) => agent === "triage")).toHaveLength(1);

    const [finding] = (await server.get(`/traces/${idOf("slow")}/annotations`)).findings;
    await server.api("PUT", `/traces/${idOf("slow")}/marks/${finding.id}`, { verdict: "wrong" });
    await server.settled();
    await send(server, ["real"]);
    const alerts = await allAlerts({ server, hook, expect });
    expect(alerts.map(({ traceId }) => traceId)).toEqual([idOf("slow"), idOf("real")]);
  });

  test("a long loop alerts while it runs, with a link that lasts, and not again when it ends", async ({
    expect,
  }) => {
    const { server, hook } = await watched();
    const [root, ...rest] = traceOf("live", { loops: true, calls: 25 });
    await server.post(protobuf(rest.slice(0, -1)));
    await expect.poll(hook.events).toMatchObject([{ kind: "repeat", running: true }]);
    await server.post(protobuf([root, rest.at(-1)]));
    expect(await allAlerts({ server, hook, expect })).toMatchObject([
      { link: expect.stringContaining(`/traces/${idOf("live")}`) },
    ]);
  });

  test("an alert that has yet to be delivered outlives the trace that it quotes", async ({ expect }) => {
    const { server, hook } = await watched([500, 500]);
    await send(server, ["a", "b"]);
    await expect.poll(() => hook.received.length).toBeGreaterThan(0);
    const [{ traceId }] = hook.events();
    await server.api("DELETE", `/traces/${traceId}`);
    await expect
      .poll(async () => (await server.get("/project/alerts")).alerts)
      .toMatchObject([
        { status: "delivered", event: { traceId: [idOf("a"), idOf("b")].find((id) => id !== traceId) } },
      ]);
  });

  test("a fail mode's rate counts settled runs, and alerts again when its limit is set again", async ({
    expect,
  }) => {
    const { server, hook } = await watched();
    await send(
      server,
      twenty.map((n) => `running ${n}`),
      { loops: true },
      (spans) => spans.slice(1),
    );
    await send(server, twenty);
    const rates = () => hook.events().filter(({ type }) => type === "rate.exceeded");
    await server.api("PATCH", "/project", { rateLimits: { loop: 0.5, hijack: 0 } });
    await expect.poll(rates).toMatchObject([{ message: expect.stringContaining("20 of the last 20") }]);
    await server.api("PATCH", "/project", { rateLimits: {} });
    await server.api("PATCH", "/project", { rateLimits: { loop: 0.5 } });
    await expect.poll(rates).toHaveLength(2);
  });

  test("each agent has limits on its error rate, its cost and its p95 latency", async ({ expect }) => {
    const { server, hook } = await watched();
    const failed = ([root, ...rest]) => [{ ...root, status: { code: 2, message: "Crashed" } }, ...rest];
    for (const [agent, calls, change] of [
      ["calm", 1],
      ["failing", 1, failed],
      ["slow", 20],
      ["allowed", 20],
    ])
      await send(
        server,
        twenty.map((n) => agent + n),
        { ...named(agent), loops: false, calls },
        change,
      );
    const agentLimits = [
      { errorRate: 0.1, costUsd: 0.02, p95Ms: 30 },
      { agent: "allowed", p95Ms: 1000 },
    ];
    await server.api("PATCH", "/project", { agentLimits });
    await expect
      .poll(() =>
        hook
          .events()
          .flatMap(({ agent, metric }) => (metric ? `${agent} ${metric}` : []))
          .sort(),
      )
      .toEqual(["failing errorRate", "slow costUsd", "slow p95Ms"]);
  });

  test("a receiver that hangs delays no other project's alerts", async ({ expect }) => {
    const { server, hook } = await watched();
    const stuck = { "x-spanreel-project": "stuck" };
    let hanging = 0;
    const { url, close } = await listen(async () => void hanging++);
    await server.api("POST", "/projects", { id: "stuck" });
    await server.api("PATCH", "/project", { webhookUrl: url }, stuck);
    await server.api("POST", "/project/test-alert", undefined, stuck);
    await expect.poll(() => hanging).toBe(1);
    await server.api("POST", "/project/test-alert");
    await expect.poll(hook.types).toEqual(["test"]);
    expect((await server.get("/project/alerts", stuck)).alerts).toMatchObject([
      { status: "waiting", attempts: 0 },
    ]);
    await close();
  });

  test("a webhook's password is sent and never shown, and no escape code is passed on", async ({
    expect,
  }) => {
    const [server, hook] = [await database.serve(), await webhook()];
    const shown = await server.api("PATCH", "/project", {
      webhookUrl: hook.url.replace("//", "//ana:p%40ss@"),
    });
    expect(shown.webhookUrl).toContain("//ana:***@");
    await server.api("PATCH", "/project", { webhookUrl: shown.webhookUrl });
    await send(server, ["a"], named("\x1b[2Jred\x9b"));
    await expect
      .poll(() => hook.received)
      .toMatchObject([{ headers: { authorization: `Basic ${btoa("ana:p@ss")}` } }]);
    expect(Object.values(hook.events()[0]).join()).not.toMatch(/(?!\n)\p{Cc}/u);
    expect((await (await fetch(`${server.url}/settings`)).text()) + server.log()).not.toMatch(/p(?:%40|@)ss/);
  });

  test("the operator can forbid private addresses, by number or by name", async ({ expect }) => {
    const [server, hook] = [await database.serve({ SPANREEL_WEBHOOK_ADDRESSES: "public" }), await webhook()];
    await expect(server.api("PATCH", "/project", { webhookUrl: hook.url })).rejects.toThrow(
      /400.*private address/,
    );
    await server.api("PATCH", "/project", { webhookUrl: hook.url.replace("127.0.0.1", "localhost") });
    await server.api("POST", "/project/test-alert");
    await expect
      .poll(async () => (await server.get("/project/alerts")).alerts[0].lastError)
      .toContain("private address");
    expect(hook.received).toEqual([]);
  });
});
