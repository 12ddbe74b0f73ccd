import { afterAll, expect, test } from "vitest";
import { project, spanreel } from "./testing/product.ts";

const log = (id, calls) => ({
  id,
  messages: [
    { role: "user", content: "Find the ledger" },
    ...Array.from({ length: calls }, (_, n) => [
      { role: "assistant", tool_calls: [{ id: `${n}`, function: { name: "list_dir", arguments: "{}" } }] },
      { role: "tool", tool_call_id: `${n}`, content: "[]" },
    ]).flat(),
    { role: "assistant", content: "It is empty." },
  ],
});

const user = project({
  "runs.json": JSON.stringify([log("a", 3), log("b", 3), log("c", 1), log("d", 1), log("e", 3), log("f", 1)]),
  "passed.csv": "\ufeffID;Passed;Note\r\na;FALSE;x\r\nb;TRUE;\r\nc;no;\r\nd;0;\r\ne;;\r\nz;true;\r\n",
  "modes.jsonl": `{"id":"a","loop":1,"repeat":0}\n\n{"id":"b","loop":true}\n{"id":"c","loop":null,"passed":false}`,
  "shadow.yaml": "shadow: [repeat]",
  "word.csv": "id,passed\na,maybe",
  "twice.jsonl": `{"id":"a","passed":true}\n{"id":"a","passed":false}`,
  "strangers.json": `[{"id":"z","passed":true}]`,
  "silent.csv": "id,verdict\na,bad",
});
afterAll(() => user[Symbol.dispose]());

const check = (labels, ...flags) =>
  spanreel(["check", "runs.json", "--labels", labels, ...flags], { cwd: user.folder });

test("a spreadsheet of passed and failed runs gives each rule's precision and recall", async () => {
  const { stdout, stderr } = await check("passed.csv");
  expect(stdout).toMatch(/repeat +4 +50% \(1 of 2\) +33% \(1 of 3\)/);
  expect(stdout).toMatch(/oscillation +4 +- +0% \(0 of 3\)/);
  expect(stderr).toContain("1 run had no label.\n1 label matched no run.");
});

test("the narrowest label counts, and a rule in shadow is scored but is in no total", async () => {
  const { stdout } = await check("modes.jsonl", "--json", "--settings", "shadow.yaml");
  const scores = stdout.trim().split("\n").map(JSON.parse);
  const scoreOf = (mode, kind) => scores.find((score) => score.mode === mode && score.kind === kind);
  expect(scoreOf("loop", "repeat")).toMatchObject({ inShadow: true, labelled: 2, precision: 0.5, recall: 1 });
  expect(scoreOf("loop", null)).toMatchObject({ labelled: 2, faulty: 2, precision: null, recall: 0 });
  expect(scoreOf(null, null)).toMatchObject({ labelled: 1, faulty: 1 });
});

test.each([
  ["word.csv", 'word.csv:2: "passed" is "maybe"'],
  ["twice.jsonl", "twice.jsonl:2: the run a already has a label"],
  ["strangers.json", "No run has a label"],
  ["silent.csv", "The labels say nothing to score"],
  ["missing.csv", "Cannot read the labels"],
])("%s is refused", async (labels, message) =>
  expect(await check(labels)).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  }),
);
