import { readdirSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { gated, TASK } from "./testing/gated.ts";
import { shopModel } from "./testing/shop-model.ts";

const FOLLOW_UP = "What is the reference?";
const CONVERSATION = `version: 1
metadata: { plan: pro }
turns: # A comment.
  - task: ${TASK}
  - task: ${FOLLOW_UP}
    expect: { answer: { contains: It is re_ } }
`;

const HOLDER = `import assert from "node:assert";
  import { readFileSync } from "node:fs";
  import { converse } from "./shop.mjs";
  const { name, turns, metadata } = JSON.parse(readFileSync(process.env.SPANREEL_CASE));
  assert.deepEqual([name, metadata], ["case", { plan: "pro" }]);
  const history = [];
  for (const turn of turns) await converse(turn, history);`;

const SERVICE = `import { createServer } from "node:http";
  import { json } from "node:stream/consumers";
  import { converse } from "./shop.mjs";
  const threads = {};
  createServer(async (request, response) => {
    const { message, thread } = await json(request);
    const history = (threads[thread] ??= []);
    response.end(await converse(message, history));
  }).listen(process.env.PORT, "127.0.0.1");`;
const HTTP = 'http: { path: /chat, body: { message: "{{turn}}", thread: "{{conversation}}" } }';

const forgetful = (seen) =>
  seen.model === "forgetful" && seen.said[1] ? "I know of no refund." : shopModel(seen);

test.each([
  ["is started for each turn", {}],
  ["holds the conversation itself", { main: HOLDER, env: { API: "responses" } }],
  ["is a service", { main: SERVICE, set: HTTP, env: { API: "messages" } }],
])("every turn is checked of a program that %s", async (_, options) => {
  const shop = await gated({ ...options, script: forgetful, files: { "case.yaml": CONVERSATION } });
  expect(await shop.run("record", "--set", ".")).toMatchObject({ code: 0, stdout: "case.yaml\n" });
  expect(shop.read("case.yaml")).toContain("# A comment.");
  expect(parse(shop.read("case.yaml")).turns.map((turn) => turn.expect.tools.writes.length)).toEqual([1, 0]);

  expect(await shop.replay()).toMatchObject({ verdict: "passed", ran: ["transfer_to_billing"] });
  expect(await shop.replay("--model", "openai/forgetful")).toMatchObject({
    verdict: "failed",
    message: expect.stringMatching(/^Turn 2: The answer lacks/),
  });
  shop.edit("shop.mjs", "You leave", "You pass");
  expect(await shop.replay("--model", "openai/next", "--update")).toMatchObject({ verdict: "passed" });
  expect(shop.read("case.recording.json")).toMatch(/You pass.*It is re_/s);
  expect((await shop.replay()).verdict).toBe("passed");

  if (!options.main) return;
  shop.edit("main.mjs", ", history)", ")");
  expect(await shop.replay()).toMatchObject({
    verdict: "stale",
    message: expect.stringMatching(/^The history/),
  });
});

test.each([
  ['throw new Error("No database")', "The program ended with 1. Error: No database"],
  [
    SERVICE.replace("response.end(", 'return response.writeHead(404).end("No route"); ('),
    "answered 404 to POST /chat. No route",
  ],
])("a service that fails says how", async (main, message) => {
  const shop = await gated({ main, set: HTTP });
  expect(await shop.run("record", TASK, "--set", ".")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});

const chatLog = (...messages) =>
  JSON.stringify({
    messages: messages.map((message) =>
      typeof message === "string" ? { role: "assistant", content: message } : message,
    ),
  });
const user = (content) => ({ role: "user", content });

test("the later turns of one chat log are played too, and the report says what the log lacks", async () => {
  const shop = await gated({ files: { "log.json": chatLog(user("Hello"), "Hi.", user("Bye"), "Goodbye.") } });
  await shop.run("golden", "add", "log.json", "--set", ".", "--name", "case");
  expect(await shop.replay()).toMatchObject({
    verdict: "passed",
    lacking: [
      "the system prompt",
      "the list of tools",
      "the model that was asked for",
      "the sampling settings",
    ],
  });
  expect(shop.read("answer.txt")).toBe("Goodbye.");
});

test("a tool that throws is a known failure, though the trace holds only its exception", async () => {
  const call = {
    role: "assistant",
    tool_calls: [{ id: "c", function: { name: "issue_refund", arguments: "{}" } }],
  };
  const thrown = { role: "tool", tool_call_id: "c", content: "The bank is down", is_error: true };
  const shop = await gated({
    files: { "log.json": chatLog(user(TASK), call, thrown, "I have refunded your order.") },
  });
  shop.edit("shop.mjs", "agent = AGENTS.triage", "agent = AGENTS.billing");
  shop.edit(
    "shop.mjs",
    /issue_refund: .*/,
    'issue_refund: () => "The tool failed: The bank is down. Try again.",',
  );
  await shop.run("golden", "add", "log.json", "--set", ".");
  expect(await shop.replay()).toMatchObject({ verdict: "known", ran: [] });
  expect(await shop.replay("--live-tools", "issue_refund")).toMatchObject({
    verdict: "known",
    ran: ["issue_refund"],
  });
});

test("a spreadsheet's rows become cases, which record fills in", async () => {
  const shop = await gated();
  writeFileSync(
    shop.path("cases.csv"),
    `\ufeffName;Task;Expected\r\nbroken;${TASK};refunded\r\nrude;"Money; now";sorry\r\n;;\r\n`,
  );
  expect((await shop.run("golden", "add", "cases.csv", "--set", ".")).stdout).toBe(
    "broken.yaml\nrude.yaml\n",
  );
  expect(await shop.replay()).toMatchObject({
    code: 2,
    message: expect.stringContaining("spanreel record --set ."),
  });
  expect((await shop.run("record", "--set", ".")).stdout).toBe("broken.yaml\nrude.yaml (a known failure)\n");
  expect(await shop.run("record", "--set", ".")).toMatchObject({
    ran: [],
    stderr: "Every case has a recording.\n",
  });
  expect((await shop.run("replay", ".")).stdout).toContain("2 cases: 1 known, 1 passed");
});

test("init --command writes a set that starts the program where the user would, and a workflow", async () => {
  const shop = await gated({ files: { "requirements.txt": "" } });
  expect((await shop.run("init", "--command", "node main.mjs 'two words'")).code).toBe(0);
  expect(parse(shop.read("golden-sets/agent/set.yaml")).command).toEqual(["node", "main.mjs", "two words"]);
  expect((await shop.run("record", TASK, "--set", "golden-sets/agent")).ran).toContain("issue_refund");
  expect((await shop.run("replay", "golden-sets")).code).toBe(0);

  expect((await shop.run("init", "py", "--command", "python agent.py")).code).toBe(0);
  expect(parse(shop.read("py/.github/workflows/spanreel.yml")).jobs.replay.steps).toContainEqual({
    uses: "actions/setup-python@v5",
    with: { "python-version": "3.12" },
  });
  expect(await shop.run("init", "no", "--command", "a | b")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no shell"),
  });
  expect(readdirSync(shop.folder)).not.toContain("no");
});
