import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "../testing/stage.ts";
import { isDataSet, readDataSet } from "./data-set.ts";

function saved(name, content) {
  const path = join(tempFolder(), name);
  writeFileSync(path, content);
  return path;
}

const ROWS = [
  { task: "Où est A-1, s'il vous plaît ?", expected: "80.50" },
  { task: "Two\nlines", expected: undefined },
];
const [FIRST, SECOND] = ROWS.map((row) => JSON.stringify(row));

test.each([
  ["a.csv", `task,expected\n"${ROWS[0].task}",80.50\n"Two\nlines",\n`],
  ["a.csv", `\ufeffTask;Expected\r\n${ROWS[0].task};80.50\r\n"Two\r\nlines";\r\n;\r\n`],
  ["a.csv", `Our cases,\n\n task , expected\n"${ROWS[0].task}", 80.50\n"Two\nlines"`],
  ["a.tsv", `task\texpected\n${ROWS[0].task}\t80.50\n"Two\nlines"\t`],
  ["a.csv", Buffer.from(`\ufefftask\texpected\r\n${ROWS[0].task}\t80.50\r\n"Two\nlines"`, "utf16le")],
  ["a.jsonl", `\ufeff${FIRST}\r\n\r\n${SECOND}\r\n`],
  ["a.json", JSON.stringify(ROWS, null, 2)],
])("%s, however it was saved, gives the same rows (%#)", async (name, content) => {
  const path = saved(name, content);
  expect(await isDataSet(path)).toBe(true);
  expect(await readDataSet(path)).toMatchObject(ROWS);
});

test.each([
  ["a.csv", "question,answer\nHi,Hello", 'has no column named "task"'],
  ["a.csv", "task,expected\nHi, there,Hello", "a.csv:2: this row has more cells than the header"],
  ["a.csv", Buffer.from("task\nOù", "latin1"), "a.csv:2: this is not UTF-8"],
  ["a.csv", "name,task\nA,Hi\na,Ho", /a\.csv:3: .*a\.csv:2 has the name "a" already/],
  ["a.jsonl", `{"expected":"x"}\n${FIRST}`, "a.jsonl:1: this row has no task"],
  ["a.jsonl", `// Ours\n${FIRST}`, "a.jsonl:1: this is not a JSON object"],
  ["a.json", `[${FIRST}, {}]`, "a.json, record 2: this row has no task"],
])("a faulty %s says where and why (%#)", async (name, content, message) => {
  const path = saved(name, content);
  expect(await isDataSet(path)).toBe(true);
  await expect(readDataSet(path)).rejects.toThrow(message);
});

test("a chat log with a task is no data set", async () => {
  const log = { task: "Hi", messages: [{ role: "user", content: "Hi" }] };
  expect(await isDataSet(saved("a.jsonl", JSON.stringify(log)))).toBe(false);
});
