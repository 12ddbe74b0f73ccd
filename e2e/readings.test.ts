import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { decodeTraces } from "@spanreel/trace/otlp";
import { agent, asked, chat, said, span, TRACE_ID } from "@spanreel/trace/testing/spans";
import { expect, test } from "vitest";
import { project, spanreel } from "./testing/product.ts";
import { sharedDatabase } from "./testing/shared-database.ts";
import { protobuf } from "./testing/workload.ts";

const database = sharedDatabase();

async function listAfter(server, ...batches) {
  for (const spans of batches) {
    expect((await server.post(protobuf(spans))).status).toBe(200);
    await server.settled();
  }
  return (await server.get("/traces")).traces;
}

const captured = readFileSync("packages/trace/fixtures/frameworks/langgraph-beside-anthropic-sdk.json.gz");
const { spans } = decodeTraces(gunzipSync(captured), "json");
const sentBy = (scope) => spans.filter(({ source }) => source.scope.name.includes(scope));

test.for([
  ["anthropic", "langchain"],
  ["langchain", "anthropic"],
])("a call that %s's spans and then %s's report is listed and counted once", async (scopes) => {
  const runs = await listAfter(await database.serve(), ...scopes.map(sentBy));
  expect(runs.map(({ inputTokens }) => inputTokens).sort()).toEqual([120, 360]);
});

test("a run that is still going is listed under its own agent, though a sub-agent ends first", async () => {
  const task = said("user", "Count the files");
  const going = [
    span(2, 1, chat([task], asked("ask_helper", {}), { "gen_ai.agent.name": "counter" })),
    span(7, 3, agent("helper"), { at: [7, 8.5] }),
    span(8, 7, chat([task], said("assistant", "Two"))),
  ];
  expect(await listAfter(await database.serve(), going)).toMatchObject([
    { agent: "counter", status: "running", answer: null },
  ]);
});

test("a run with no messages is not checked, in the list and in the terminal", async () => {
  const bare = [span(1, null, { "gen_ai.operation.name": "chat", "gen_ai.request.model": "gpt-5-mini" })];
  expect(await listAfter(await database.serve(), bare)).toMatchObject([{ id: TRACE_ID, unchecked: true }]);
  using user = project({ "bare.pb": protobuf(bare) });
  expect((await spanreel(["check", user.path("bare.pb")])).stdout).toMatch(/^\? not checked/);
});
