import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "../testing/stage.ts";
import { EditConflict, editCase, editExpectations, readCaseText } from "./edit-case.ts";
import { caseSchema } from "./schemas.ts";
import { parseYaml } from "./yaml-file.ts";

const HEAD = "# Why\nversion: 1\ntask: &asked Refund it # as typed\n";

function caseFile(text: string) {
  const path = join(tempFolder(), "refund.yaml");
  writeFileSync(path, text);
  return path;
}

test("of two edits of one text, the second is a conflict", async () => {
  const path = caseFile(`\uFEFF${HEAD.replaceAll("\n", "\r\n")}`);
  const base = await readCaseText(path);
  const edits = ["first", "second"].map((word) => editCase(path, `${base}description: ${word}\n`, base));
  await expect(edits[1]).rejects.toThrow(EditConflict);
  expect(await readCaseText(path)).toBe(`${HEAD}description: first\n`);
});

test("new expectations keep the file's comments and their own, and may use its anchors", async () => {
  const path = caseFile(`${HEAD}expect:\n  # Agreed with support\n  findings: none\n`);
  await editExpectations(path, "# Above\n\nanswer: { contains: *asked } # Beside\n\n# Below");
  const text = readFileSync(path, "utf8");
  for (const kept of [HEAD, "Agreed with support", "# Above", "# Beside", "# Below"])
    expect(text).toContain(kept);
  expect(parseYaml(text, "", caseSchema).expect).toEqual({ answer: { contains: "Refund it" } });
  await expect(editExpectations(path, "answer: *missing")).rejects.toThrow(/refund.yaml: .*missing/);
  expect(readFileSync(path, "utf8")).toBe(text);
});

test("an edit cannot reach the agent, even through an anchor", async () => {
  const base = `${HEAD}description: &module safe.ts\nagent: *module\n`;
  await expect(editCase(caseFile(base), base.replace("safe", "other"), base)).rejects.toThrow(
    "cannot be set",
  );
});

test.each([
  ["description: *", /^a.yaml:4: /],
  ["description: *bold*", /^a.yaml:4: \*bold\* names no anchor/],
  ["metadata: &self { again: *self }", /^a.yaml:4: \*self is inside/],
  [`metadata: { a: &a [x], b: &b [${"*a,".repeat(30)}], c: [${"*b,".repeat(30)}] }`, /^a.yaml: .*alias/],
  ["timeoutSeconds: 0", "a.yaml:4: timeoutSeconds: expected more than 0"],
  [
    "expect: { answer: maybe }",
    "a.yaml:4: expect.answer: expected true or false, or expected keys and values",
  ],
])("%s is named by its file", (line, message) => {
  expect(() => parseYaml(HEAD + line, "a.yaml", caseSchema)).toThrow(message);
});

test("a merge key takes an anchor's keys", () => {
  const text =
    "version: 1\nturns:\n  - { task: a, expect: &usual { status: ok } }\n  - { task: b, expect: { <<: *usual, answer: true } }";
  expect(parseYaml(text, "", caseSchema).turns[1].expect).toEqual({ status: "ok", answer: true });
});
