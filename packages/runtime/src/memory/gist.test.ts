import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { gistOf } from "./gist.ts";

test.each([
  ["What is the status of order 4417?", "Hi, can you tell me the status of order 4417, please?"],
  ["How do I enable SSO?", "how to turn on SSO"],
  ["What is the capital of Austria?", "What’s Austria’s capital?"],
  ["Où est le café ?", "Où est le café?".normalize("NFD")],
])("%j has the gist of %j", (a, b) => expect(gistOf(a)).toBe(gistOf(b)));

test.each([
  ["Hello in French", "Thanks in French"],
  ["Translate hello", "Translate thanks"],
  ["Hi!", "Thanks!"],
  ["Explain the query", "Show the query"],
  ["signs of vitamin a deficiency", "signs of vitamin deficiency"],
  ["List the files in .", "List the files in .."],
  ["What is 5!", "What is 5?"],
  ['Who wrote "the start"?', 'Who wrote "the begin"?'],
  ["Who founded The Who?", "Who founded Who?"],
  ["东京的天气", "南京的天气"],
])("%j has not the gist of %j", (a, b) => expect(gistOf(a)).not.toBe(gistOf(b)));

test("no near miss of the benchmark has its question's gist", () => {
  const pairs = parse(readFileSync("bench/fixtures/question-pairs.csv"), { columns: true });
  const nearMisses = pairs.filter(({ differs }) => differs);
  expect(nearMisses).toHaveLength(144);
  expect(nearMisses.filter(({ first, second }) => gistOf(first) === gistOf(second))).toEqual([]);
});
