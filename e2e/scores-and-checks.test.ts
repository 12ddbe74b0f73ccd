import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { mockAnthropic } from "@spanreel/models/testing/mock-anthropic";
import { sendScores } from "@spanreel/sdk";
import { agent, asked, chat, said, span, toolRun } from "@spanreel/trace/testing/spans";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { sharedDatabase } from "./testing/shared-database.ts";
import { idOf, protobuf, traceOf } from "./testing/workload.ts";

const database = sharedDatabase();
let server: Awaited<ReturnType<typeof database.serve>>;
let judge: Awaited<ReturnType<typeof mockAnthropic>>;
let judged = 0;

beforeAll(async () => {
  judge = await mockAnthropic(({ native }) => {
    const body = JSON.stringify(native.body);
    if (!body.includes("is polite")) return "{}";
    judged++;
    return JSON.stringify({
      reason: "It tells them off.",
      verdict: body.includes("Go away") ? "fail" : "pass",
    });
  });
  server = await database.serve({
    ...judge.env,
    SPANREEL_JUDGE: "anthropic/claude-haiku-4-5",
    SPANREEL_JUDGE_SAMPLE: "0.0000001",
  });
});
afterAll(() => judge.close());

/** A project of its own for each test. */
async function newProject(id: string) {
  await server.api("POST", "/projects", { id });
  const headers = { "x-spanreel-project": id };
  const api = (method: string, path: string, body?: unknown) => server.api(method, path, body, headers);
  async function get(path: string) {
    await server.settled(headers);
    return api("GET", path);
  }
  return {
    api,
    get,
    sdk: { url: server.url, project: id },
    send: (...traces) => server.post(protobuf(traces.flat()), headers),
    listed: async (filter: Record<string, string>) =>
      (await get(`/traces?${new URLSearchParams(filter)}`)).traces.map((trace) => trace.id).sort(),
  };
}

const ids = (...names: string[]) => names.map(idOf).sort();
const turn = (name: string, conversation: string, minutesAgo: number, shape = {}) =>
  traceOf(name, {
    calls: 3,
    startedAt: Date.now() - minutesAgo * 60_000,
    attributes: { "gen_ai.conversation.id": conversation, "user.id": "ana" },
    ...shape,
  });

/** A run that calls some tools and answers. */
function runOf(name: string, tools: string[], answer = "Done.") {
  const task = [said("user", `Task ${name}`)];
  const calls = tools.flatMap((tool, n) => [
    span(2 + 2 * n, 1, chat(task, asked(tool, {}, `c${n}`))),
    span(3 + 2 * n, 1, toolRun(tool, {}, "ok", `c${n}`)),
  ]);
  return [
    span(1, null, agent("shop"), { at: [0, 30] }),
    ...calls,
    span(20, 1, chat(task, said("assistant", answer))),
  ].map((made) => ({ ...made, traceId: idOf(name) }));
}

test("scores of each type may come before their trace, and can be filtered, read back and replaced", async () => {
  const { api, get, send, listed, sdk } = await newProject("early");
  await sendScores(
    { traceId: idOf("a") },
    { thumbs: { value: false, comment: "Wrong order" }, topic: "Café" },
    sdk,
  );
  await api("POST", `/traces/${idOf("b")}/scores`, { rating: 2, thumbs: true });
  expect(await get("/stats")).toMatchObject({ traces: 0 });
  await send(traceOf("a"), traceOf("b"), traceOf("c"));
  await api("POST", `/traces/${idOf("c")}/scores`, { rating: 10 });

  expect((await get(`/traces/${idOf("a")}`)).scores).toEqual({ thumbs: 0 });
  expect(await listed({ score: "thumbs=false" })).toEqual(ids("a"));
  expect(await listed({ score: "topic = Cafe\u0301" })).toEqual(ids("a"));
  expect(await listed({ score: "rating<3" })).toEqual(ids("b"));
  expect(await listed({ score: "topic<3" })).toEqual([]);
  expect(await listed({ score: "rating" })).toEqual(ids("b", "c"));
  await expect(listed({ score: "rating<low" })).rejects.toThrow("rating<3");
  await expect(sendScores({ traceId: idOf("a") }, { rating: null }, sdk)).rejects.toThrow(
    "expected a number",
  );
  expect((await get(`/traces/${idOf("a")}/annotations`)).feedback).toMatchObject({
    thumbs: { value: false, comment: "Wrong order" },
    topic: { value: "Café" },
  });
  const { scores, comments } = await get("/scores");
  expect(scores.find(({ name }) => name === "rating").runs).toBe(2);
  expect(comments).toMatchObject([{ traceId: idOf("a"), comment: "Wrong order" }]);

  expect((await get("/incidents")).incidents).toMatchObject([
    { kind: "feedback", count: 1, message: "thumbs is false: “Wrong order”" },
  ]);
  await api("POST", `/traces/${idOf("a")}/scores`, { thumbs: true });
  expect((await get("/incidents")).incidents).toEqual([]);
});

test("a conversation's score counts once, on its last run, whichever arrives first", async () => {
  const { get, send, listed, sdk } = await newProject("talks");
  const solved = () => listed({ score: "conversation.solved=true" });
  await sendScores({ conversationId: "a/b c" }, { solved: true }, sdk);
  await send(turn("first", "a/b c", 9, { loops: true }), turn("other", "d", 20));
  await expect.poll(solved).toEqual(ids("first"));
  await send(turn("second", "a/b c", 5));
  await expect.poll(solved).toEqual(ids("second"));

  expect((await get("/conversations")).conversations).toMatchObject([
    {
      id: "a/b c",
      runs: 2,
      flagged: 1,
      task: "Find out why job first failed",
      scores: [{ runs: 1, mean: 1 }],
    },
    { id: "d", runs: 1, flagged: 0, userId: "ana", scores: [] },
  ]);
  expect((await get("/users?sort=costUsd")).users).toMatchObject([{ id: "ana", runs: 3, conversations: 2 }]);
});

test("a score that passes its limit alerts", async () => {
  const { api, send } = await newProject("limits");
  const alerts = [];
  const hook = createServer(async (request, response) =>
    response.end(String(alerts.push(await json(request)))),
  );
  await once(hook.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void hook.close());
  await api("PATCH", "/project", {
    webhookUrl: `http://127.0.0.1:${hook.address().port}`,
    scoreRules: [{ when: "rating<3", limit: 0.2 }],
  });
  for (let n = 0; n < 20; n++) await api("POST", `/traces/${idOf(n)}/scores`, { rating: n < 5 ? 1 : 4 });
  await send(...Array.from({ length: 20 }, (_, n) => traceOf(n, { calls: 1 })));
  await expect.poll(() => alerts).toMatchObject([{ type: "score.exceeded", score: "rating<3", value: 0.25 }]);
});

test("a check flags earlier and later runs that it is about, and its findings go with it", async () => {
  const { api, get, send, listed } = await newProject("checks");
  await send(runOf("careful", ["look", "refund"]), runOf("rash", ["refund"]), runOf("idle", []));
  await get("/stats");
  const check = {
    name: "look-first",
    yaml: "when: { tools: { called: [refund] } }\nexpect: { tools: { inOrder: [look, refund] }, limits: { costUsd: 9 } }",
  };
  expect(await api("POST", "/checks/try", check)).toMatchObject({ runs: 3, skipped: 1, fail: 1 });
  expect(await listed({ kind: "look-first" })).toEqual([]);
  await api("POST", "/checks", check);
  await send(runOf("backwards", ["refund", "look"]));
  expect(await listed({ kind: "look-first" })).toEqual(ids("rash", "backwards"));
  expect((await get("/incidents")).incidents).toContainEqual(
    expect.objectContaining({ kind: "look-first", count: 2 }),
  );

  await expect(api("POST", "/checks", check)).rejects.toThrow("already");
  await expect(api("POST", "/checks", { name: "typo", yaml: "expect: { tool: {} }" })).rejects.toThrow(
    "tools",
  );
  await api("DELETE", "/checks/look-first");
  expect(await listed({ kind: "look-first" })).toEqual([]);
});

test("a pattern that backtracks is refused, or paused if it shows only later, and analysis goes on", async () => {
  const { api, get, send } = await newProject("patterns");
  const check = { name: "slow", yaml: "expect: { answer: { notPattern: '^(a+)+$' } }" };
  await api("POST", "/checks", check);
  await send(...Array.from({ length: 50 }, (_, n) => runOf(`a${n}`, [], `${"a".repeat(60)}!`)));
  const { traces } = await get("/traces");
  expect(traces.map(({ status, modes }) => [status, modes])).toEqual(Array(50).fill(["ok", []]));
  expect((await get("/checks")).checks[0].paused).toContain("takes too long");
  await expect(api("POST", "/checks?replace=true", check)).rejects.toThrow("takes too long");
});

test("a rubric is judged on a sample, up to its daily cap", async () => {
  const { api, get, send, listed } = await newProject("rubrics");
  const check = {
    name: "polite",
    yaml: "expect: { answer: { rubric: It is polite. } }",
    sample: 1,
    dailyCap: 3,
  };
  await send(runOf("kind", [], "Gladly."), runOf("rude", [], "Go away."));
  await get("/stats");
  expect(await api("POST", "/checks/try", check)).toMatchObject({ pass: 1, fail: 1 });
  await api("POST", "/checks", check);
  await expect.poll(() => listed({ kind: "polite" })).toEqual(ids("rude"));
  await send(...["x", "y", "z"].map((name) => runOf(name, [], "Go away.")));
  await expect.poll(async () => (await listed({ kind: "polite" })).length).toBe(2);
  await api("POST", "/reanalyze");
  expect((await get("/checks")).checks[0].judgedToday).toBe(3);
  expect(judged).toBe(2 + 3);
});
