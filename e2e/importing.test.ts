import { mkdirSync, writeFileSync } from "node:fs";
import { chatLogToSpans } from "@spanreel/trace/chat-log";
import { encodeTraces } from "@spanreel/trace/otlp";
import { expect, test } from "vitest";
import { claudeCode, claudeWriter } from "../packages/trace/src/testing/formats/coding-agents.ts";
import { SAMPLES } from "../packages/trace/src/testing/formats/index.ts";
import { ANSWER, jsonLines, MESSAGES, TASK } from "../packages/trace/src/testing/formats/story.ts";
import { zipOf } from "../packages/trace/src/testing/formats/zip.ts";
import { project, spanreel } from "./testing/product.ts";
import { sharedDatabase } from "./testing/shared-database.ts";

const database = sharedDatabase();
const tracesOn = async (server) => (await server.settled()) && (await server.get("/traces?limit=100")).traces;

async function upload(server, body) {
  return (await server.post(body, {}, "/api/v1/files")).json();
}

async function importing(server, records) {
  using user = project({ "log.jsonl": jsonLines(records) });
  expect(await spanreel(["import", user.path("log.jsonl")], server)).toMatchObject({ code: 0, stderr: "" });
}

function folderOfSamples() {
  const user = project();
  mkdirSync(user.path("logs"));
  writeFileSync(user.path("logs/notes.md"), "Not a trace.");
  // These repeat the ids of another sample.
  const distinct = Object.entries(SAMPLES).filter(([name]) => !/early|with|document|Smith's|OTLP/.test(name));
  for (const [name, { records }] of distinct)
    writeFileSync(user.path(`logs/${name}.jsonl`), jsonLines(records));
  return { ...user, logs: user.path("logs"), count: distinct.length };
}

test("check and import read a folder of every format alike", async () => {
  const server = await database.serve();
  using user = folderOfSamples();
  const checked = await spanreel(["check", "--json", user.logs]);
  expect(checked.stderr).toBe(
    `Skipped ${user.logs}/notes.md, which holds no traces.\n${user.count} runs, 0 flagged.\n`,
  );
  expect((await spanreel(["import", user.logs], server)).code).toBe(0);
  const gist = (summaries) =>
    summaries
      .map(({ id, status, answer, toolErrors, costUsd }) => [id, status, answer, toolErrors, costUsd])
      .sort();
  expect(gist(await tracesOn(server))).toEqual(gist(checked.lines()));
});

test("a run of every format becomes a golden case that replays", async () => {
  using user = folderOfSamples();
  expect((await spanreel(["golden", "add", user.logs, "--set", user.path("set")])).code).toBe(0);
  const replayed = await spanreel(["replay", user.path("set"), "--json"]);
  expect(replayed.lines().map(({ verdict }) => verdict)).toEqual(Array(user.count).fill("passed"));
});

test("an uploaded session with a sub-agent and a second turn becomes a case that replays", async () => {
  const server = await database.serve();
  const [main, sub] = [claudeWriter("s"), claudeWriter("s", "a1")];
  const session = [
    main.user(TASK),
    ...main.reply({ type: "tool_use", id: "t", name: "Agent", input: { prompt: "Count them" } }),
    main.result("t", "3"),
    ...main.reply({ type: "text", text: ANSWER }),
    main.user("Is that more than 2?"),
    ...main.reply({ type: "text", text: "Yes." }),
  ];
  const inner = [sub.user("Count them"), ...sub.reply({ type: "text", text: "3" })];
  const zip = zipOf({ "s.jsonl": jsonLines(session), "s/subagents/agent-a1.jsonl": jsonLines(inner) });
  expect(await upload(server, zip)).toMatchObject({ traces: 1, problems: [] });
  const [{ id, modelCalls }] = await tracesOn(server);
  expect(modelCalls).toBe(4);

  using user = project();
  expect((await spanreel(["golden", "add", id, "--set", user.path("set")], server)).code).toBe(0);
  expect((await spanreel(["replay", user.path("set"), "--json"])).lines()).toMatchObject([
    { verdict: "passed" },
  ]);
});

test.each([
  ["session", claudeCode().slice(0, -3), claudeCode()],
  ["chat log", [{ id: "1", messages: MESSAGES.slice(0, 2) }], [{ id: "1", messages: MESSAGES }]],
])("a %s that has grown replaces its earlier self, and keeps its marks", async (_, early, grown) => {
  const server = await database.serve();
  await importing(server, early);
  const [{ id, status }] = await tracesOn(server);
  expect(status).toBe("stopped");
  await server.api("PUT", `/traces/${id}/marks/run`, { verdict: "wrong", reason: "It read the wrong file" });

  await upload(server, jsonLines(grown));
  await importing(server, early);
  expect(await tracesOn(server)).toMatchObject([
    { id, status: "ok", answer: ANSWER, modelCalls: 3, toolCalls: 2 },
  ]);
  expect(JSON.stringify(await server.get(`/traces/${id}/annotations`))).toContain("It read the wrong file");
});

test("a chat log that was stored as plain spans keeps its id as it grows, and a namesake stays apart", async () => {
  const server = await database.serve();
  const spans = chatLogToSpans({ id: "1", messages: MESSAGES.slice(0, 3) });
  await server.post(encodeTraces(spans, "protobuf"));
  await importing(server, [{ id: "1", messages: MESSAGES }]);
  await importing(server, [{ id: "1", messages: [MESSAGES[0], { role: "assistant", content: "None." }] }]);
  const answers = new Map((await tracesOn(server)).map(({ id, answer }) => [id, answer]));
  expect([answers.size, answers.get(spans[0].traceId)]).toEqual([2, ANSWER]);
});
