import { expect, test } from "vitest";
import { readParts } from "./parts.ts";

test.each(["id", "call_id"])("a local shell's output is the result of the call that its %s names", (key) => {
  expect(readParts({ type: "local_shell_call_output", [key]: "c1", output: "a.txt" })).toEqual([
    { type: "tool_call_response", id: "c1", response: "a.txt" },
  ]);
});
