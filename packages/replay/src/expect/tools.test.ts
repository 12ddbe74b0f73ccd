import { chatLogToSpans } from "@spanreel/trace/chat-log";
import { deriveRun } from "@spanreel/trace/derive";
import { expect, test } from "vitest";
import { checkTools } from "./tools.ts";

function failuresOf(writes, ...calls) {
  const rounds = calls.flatMap(([name, args], at) => [
    {
      role: "assistant",
      tool_calls: [{ id: `c${at}`, function: { name, arguments: JSON.stringify(args) } }],
    },
    { role: "tool", tool_call_id: `c${at}`, content: "ok" },
  ]);
  const run = deriveRun(chatLogToSpans({ messages: [{ role: "user", content: "Go" }, ...rounds] }));
  return [...checkTools({ tools: { writes } }, { run, ignoreArguments: {} })].map(({ message }) => message);
}

test("a tool of unknown effect writes if the case says so", () => {
  const writes = [{ name: "frobnicate", arguments: { amount: 8 } }];
  expect(failuresOf(writes, ["frobnicate", { amount: 8 }])).toEqual([]);
  expect(failuresOf(writes, ["frobnicate", { amount: 80 }])[0]).toContain("is a write that was not expected");
});

test("a shell's command of unknown effect is no write, though another of its commands is", () => {
  const calls = ["python3 x.py", "touch a"].map((command) => ["bash", { command }]);
  expect(failuresOf(["bash"], ...calls)).toEqual([]);
});
