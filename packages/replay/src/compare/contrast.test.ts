import { chatLogToSpans } from "@spanreel/trace/chat-log";
import { deriveRun } from "@spanreel/trace/derive";
import { expect, test } from "vitest";
import { partingStep } from "./contrast.ts";

function stepsOf({
  words = "Let me look.",
  day = "2026-03-01",
  result = "Read at 2026-03-01T09:30:00Z",
  answer = "Done.",
} = {}) {
  const call = {
    id: "a",
    type: "function",
    function: { name: "get_day", arguments: JSON.stringify({ day }) },
  };
  const messages = [
    { role: "user", content: "What is on?" },
    { role: "assistant", content: words, tool_calls: [call] },
    { role: "tool", tool_call_id: "a", content: result },
    { role: "assistant", content: answer },
  ];
  return deriveRun(chatLogToSpans({ messages })).steps;
}

test.each([
  [{ words: "One moment." }, null],
  [{ result: "Read at 2026-04-02T11:00:00Z" }, null],
  [{ words: "One moment.", answer: "Nothing." }, 3],
  [{ day: "2026-03-02" }, 1],
  [{ result: "Not found" }, 2],
])("with %o, two runs part at %s", (change, step) => {
  expect(partingStep(stepsOf(), stepsOf(change))).toBe(step);
});

test("a run that ends early parts where it ends", () => {
  expect(partingStep(stepsOf(), stepsOf().slice(0, 2))).toBe(2);
});
