import { expect, it } from "vitest";
import { claudeCode, claudeWriter } from "../testing/formats/coding-agents.ts";
import { ANSWER, jsonLines, MODEL, TASK } from "../testing/formats/story.ts";
import { readFile, readFiles } from "../testing/read.ts";

const text = (text) => ({ type: "text", text });
const runOf = async (lines) => (await readFile(jsonLines(lines))).runs[0];

function delegating() {
  const [main, sub] = [claudeWriter("s"), claudeWriter("s", "a1")];
  const input = { subagent_type: "Explore", prompt: "Count them" };
  return {
    start: [main.user(TASK), ...main.reply({ type: "tool_use", id: "t", name: "Agent", input })],
    inner: [sub.user("Count them"), ...sub.reply(text("3"))],
    end: [main.result("t", "3", false, { toolUseResult: { agentId: "a1" } }), ...main.reply(text(ANSWER))],
  };
}

it("puts a sub-agent inside its session, from its own file or from the session's", async () => {
  const { start, inner, end } = delegating();
  const files = { "s.jsonl": jsonLines([...start, ...end]), "s/subagents/agent-a1.jsonl": jsonLines(inner) };
  const inline = inner.map(({ agentId, ...line }) => line);
  const ways = [
    readFiles(files),
    readFiles(files, "s.jsonl"),
    readFile(jsonLines([...start, ...inline, ...end])),
  ];
  for (const { runs } of await Promise.all(ways)) {
    expect(runs).toMatchObject([{ task: TASK, answer: ANSWER, usage: { inputTokens: 300 } }]);
    expect(runs[0].steps.filter(({ subAgent }) => subAgent).at(-1)).toMatchObject({ text: "3" });
  }
});

it("reads on through a compaction, and counts no line twice", async () => {
  const { user, reply, line } = claudeWriter();
  const before = [user(TASK), ...reply(text("Counting."))];
  const run = await runOf([
    ...before,
    line({
      type: "system",
      subtype: "compact_boundary",
      parentUuid: null,
      logicalParentUuid: before[1].uuid,
    }),
    user("Summary: counting.", { isCompactSummary: true }),
    before[1],
    ...reply(text(ANSWER)),
  ]);
  expect(run.steps.map(({ text }) => text)).toEqual([TASK, "Counting.", ANSWER]);
});

it("finds a session behind any number of snapshots", async () => {
  const snapshots = Array(300).fill({ type: "file-history-snapshot", snapshot: {} });
  expect((await readFiles({ "s.jsonl": jsonLines([...snapshots, ...claudeCode()]) })).runs).toHaveLength(1);
});

it("takes the summary for the task of a session that starts with one", async () => {
  const { user, reply } = claudeWriter();
  const run = await runOf([user("Summary: counting.", { isCompactSummary: true }), ...reply(text(ANSWER))]);
  expect(run.task).toBe("Summary: counting.");
});

it.each([
  [
    { type: "user", message: { content: "[Request interrupted by user]" } },
    { status: "stopped", stopReason: "aborted" },
  ],
  [
    { type: "assistant", isApiErrorMessage: true, message: { content: "API Error: 529" } },
    { status: "error" },
  ],
  [
    { type: "result", subtype: "error_max_turns" },
    { status: "stopped", stopReason: "limit" },
  ],
  [{ type: "telepathy", uuid: "u", message: {} }, { warnings: [expect.stringContaining("telepathy")] }],
  [
    { type: "queue-state", sessionId: "session-1", messages: [] },
    { status: "ok", warnings: [] },
  ],
])("tells what a last line of %j means", async (line, expected) => {
  const { runs, problems } = await readFile(jsonLines([...claudeCode(), line]));
  expect({ runs, problems }).toMatchObject({ runs: [expected], problems: [] });
});

it("takes the output of `claude -p` from its totals, if they are for the same calls", async () => {
  const outputWith = async (inputTokens) => {
    const modelUsage = { [MODEL]: { inputTokens, cacheReadInputTokens: 180, outputTokens: 500 } };
    return (await runOf([...claudeCode(), { type: "result", subtype: "success", modelUsage }])).usage
      .outputTokens;
  };
  expect([await outputWith(120), await outputWith(9000)]).toEqual([500, 30]);
});
