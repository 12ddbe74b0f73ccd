import { readFileSync } from "node:fs";
import { mockAnthropic } from "@spanreel/models/testing/mock-anthropic";
import { MOCK_KEY } from "@spanreel/models/testing/mock-api";
import { mockOpenAi } from "@spanreel/models/testing/mock-openai";
import { mockReplies } from "@spanreel/models/testing/mock-replies";
import { describe, expect, test } from "vitest";
import { project, spanreel } from "./testing/product.ts";

const SCRIPT = [{ tool: "read_note", args: { path: "/notes/todo.md" } }, "You need to buy milk."];
const EXAMPLES = [
  {
    example: "vercel-agent",
    program: "agent.mjs",
    mock: mockAnthropic,
    removal: [/ {4}read_note: tool\([\s\S]*?\n {4}\}\),\n([\s\S]*), tools: \{ read_note.*? \} \}/, "$1"],
  },
  {
    example: "python-agent",
    program: "agent.py",
    mock: mockOpenAi,
    removal: ['{"read_note": read_note}', '{"other": read_note}'],
  },
];

describe.each(EXAMPLES)("$example", ({ example, program, mock, removal }) => {
  test("its committed case replays", async () =>
    expect((await spanreel(["replay", `examples/${example}`])).code).toBe(0));

  test("it is recorded, and the gate sees a lost tool, a changed result and a new prompt", async () => {
    await using api = await mock([...SCRIPT, ...SCRIPT]);
    using user = project(
      Object.fromEntries(
        [program, "set.yaml"].map((name) => [name, readFileSync(`examples/${example}/${name}`, "utf8")]),
      ),
    );
    const cwd = user.folder;
    expect(
      await spanreel(["record", "What is on my list?", "--set", ".", "--name", "todo"], {
        cwd,
        env: api.env,
      }),
    ).toMatchObject({ code: 0 });
    expect(user.read("todo.recording.json")).not.toContain(MOCK_KEY);

    async function replayWith(edit, ...flags) {
      const undo = edit && user.edit(program, ...edit);
      const { code, lines } = await spanreel(["replay", ".", "--json", ...flags], { cwd, env: api.env });
      undo?.();
      return [code, lines()[0].step];
    }
    expect(await replayWith(null)).toEqual([0, null]);
    expect(await replayWith(removal)).toEqual([1, 2]);
    expect(await replayWith(["Buy milk.", "Buy eggs."], "--live-tools", "read_note")).toEqual([1, 3]);
    // A tool is answered from the recording, unless it is named.
    expect(await replayWith(["Buy milk.", "Buy eggs."])).toEqual([0, null]);
    expect(await replayWith(["You keep", "You guard"])).toEqual([3, 2]);
    expect(api.bodies).toHaveLength(2);
    expect(await replayWith(null, "--model", `${mock === mockOpenAi ? "openai" : "anthropic"}/next`)).toEqual(
      [0, null],
    );
    expect(api.bodies[3].model).toBe("next");
  });
});

test.each([
  ["throw new Error(process.env.OPENAI_API_KEY)", "The program ended with 1. Error: not-a-real-key"],
  ["setInterval(() => {}, 1000)", "The case did not end within 3 s."],
  ["", "The program called no model"],
])("a program that does %j is an error", async (code, message) => {
  const files = Object.fromEntries(
    ["todo.yaml", "todo.recording.json"].map((name) => [
      name,
      readFileSync(`examples/python-agent/${name}`, "utf8"),
    ]),
  );
  using user = project({
    ...files,
    "a.js": code,
    "set.yaml": "version: 1\ncommand: [node, a.js]\nrunsRealTools: true",
  });
  const { lines, code: exit } = await spanreel(["replay", user.folder, "--json", "--timeout", "3"], {
    env: { OPENAI_API_KEY: MOCK_KEY },
  });
  expect([exit, lines()[0].message]).toEqual([2, expect.stringContaining(message)]);
});

const COMMAND_SET = "version: 1\ncommand: [node, a.mjs]\nrunsRealTools: true";
const ASK = `
  const ask = async (messages, path = "") =>
    (await fetch(process.env.ANTHROPIC_BASE_URL + "/v1/messages" + path, { method: "POST", body: JSON.stringify({ model: "m", max_tokens: 9, messages }) })).json();
  const user = (content) => ({ role: "user", content });`;

test("a program gets each reply as it was recorded, and an edited example is a new prompt", async () => {
  const text = (words) => ({ type: "text", text: words });
  const replies = [
    {
      content: [
        text("Let me "),
        { type: "server_tool_use", id: "s", name: "web_search", input: {} },
        text("look."),
      ],
      stop_reason: "pause_turn",
    },
    { content: [text("It is")], stop_reason: "max_tokens" },
    { content: [text(" sunny.")], stop_reason: "stop_sequence", stop_sequence: "END" },
  ];
  const { connection } = await mockReplies(...replies);
  using user = project({
    "set.yaml": COMMAND_SET,
    "a.mjs": `import assert from "node:assert"; ${ASK}
      const messages = [user("Rain?"), { role: "assistant", content: "An example." }, user(process.env.SPANREEL_TASK)];
      assert((await ask(messages, "/count_tokens")).input_tokens > 0);
      for (const expected of ${JSON.stringify(replies)}) {
        const reply = await ask(messages);
        assert.deepEqual({ ...reply, ...expected }, reply);
        messages.push({ role: "assistant", content: reply.content });
      }`,
  });
  const run = async (...args) =>
    (await spanreel(args, { cwd: user.folder, env: { ANTHROPIC_BASE_URL: connection.baseUrl } })).code;
  expect([await run("record", "Weather?", "--set", "."), await run("replay", ".")]).toEqual([0, 0]);
  user.edit("a.mjs", "An example.", "Another.");
  expect(await run("replay", ".")).toBe(3);
});

test("a loop that guardTools warned of is a known failure, and a tool may stream its result", async () => {
  const read = { tool: "read_note", args: { path: "/notes/todo.md" } };
  await using api = await mockAnthropic(() => read);
  using user = project({
    "agent.mjs": readFileSync("examples/vercel-agent/agent.mjs", "utf8"),
    "set.yaml": readFileSync("examples/vercel-agent/set.yaml", "utf8"),
  });
  user.edit(
    "agent.mjs",
    /execute: \(\{ path \}\) => .*/,
    'async *execute() { yield "Reading"; yield "Buy milk."; },',
  );
  const { lines } = await spanreel(
    ["record", "What is on my list?", "--set", ".", "--name", "loop", "--json"],
    { cwd: user.folder, env: api.env },
  );
  expect(lines()[0].knownFailure).toBe(true);
  expect(user.read("loop.yaml")).toContain('returned "Buy milk."');
});
