import { appendFileSync, mkdtempSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { FollowedFile } from "./followed-file.ts";

/** A line is whole when it ends with a full stop. */
function follow(text) {
  const folder = mkdtempSync(join(tmpdir(), "spanreel-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "lines");
  writeFileSync(path, text);
  const offered = [];
  const file = new FollowedFile(path, () => ({
    lines: [],
    read(line, number) {
      if (line) offered.push(line);
      if (line.endsWith(".")) this.lines.push(`${number} ${line}`);
      return line.endsWith(".");
    },
  }));
  return { path, offered, lines: async () => [...(await file.current()).lines] };
}

test("each line is read once, however many ask at a time", async () => {
  const { path, offered, lines } = follow("a.\nb.");
  await Promise.all([lines(), lines()]);
  appendFileSync(path, "\nc.");
  expect(await Promise.all([lines(), lines()])).toEqual(Array(2).fill(["1 a.", "2 b.", "3 c."]));
  expect(offered).toEqual(["a.", "b.", "c."]);
});

test("a line that is half written, in the middle of a character, is read when it is whole", async () => {
  const bytes = Buffer.from("a.\né.");
  const { path, lines } = follow(bytes.subarray(0, 4));
  expect(await lines()).toEqual(["1 a."]);
  appendFileSync(path, bytes.subarray(4));
  expect(await lines()).toEqual(["1 a.", "2 é."]);
});

test.each([
  ["shorter", "b.", ["1 b."]],
  ["longer", "aaa.\nb.\nc.", ["1 aaa.", "2 b.", "3 c."]],
  ["as long", "x.\nb.", ["1 x.", "2 b."]],
  ["empty", "", []],
])("an edit that leaves the file %s is seen", async (_, edited, expected) => {
  const { path, lines } = follow("a.\nb.");
  utimesSync(path, 1, 1);
  await lines();
  writeFileSync(path, edited);
  expect(await lines()).toEqual(expected);
});

test("a file that is replaced or deleted is seen", async () => {
  const { path, lines } = follow("a.");
  await lines();
  writeFileSync(`${path}.new`, "b.");
  renameSync(`${path}.new`, path);
  expect(await lines()).toEqual(["1 b."]);
  rmSync(path);
  expect(await lines()).toEqual([]);
});

test("an edit of the same length that an append hides is seen a minute later", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => vi.useRealTimers());
  const rest = "\nfiller.".repeat(1000);
  const { path, lines } = follow(`a.${rest}`);
  await lines();
  writeFileSync(path, `x.${rest}\nnew.`);
  await lines();
  vi.setSystemTime(Date.now() + 61_000);
  expect((await lines())[0]).toBe("1 x.");
});
