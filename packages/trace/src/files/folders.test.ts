import { expect, it } from "vitest";
import { claudeCode, openHands } from "../testing/formats/coding-agents.ts";
import { inspect } from "../testing/formats/evaluations.ts";
import { ANSWER, jsonLines, MESSAGES } from "../testing/formats/story.ts";
import { zipOf } from "../testing/formats/zip.ts";
import { readFile, readFiles } from "../testing/read.ts";

it("skips the files of a folder that hold no traces", async () => {
  const others = {
    "history.jsonl": jsonLines(Array(500).fill({ display: "ls" })),
    "locale.json": '{"messages": {"hello": "Xin chào"}}',
    "memory/MEMORY.md": "# Notes",
    "s/tool-results/t1.json": JSON.stringify({ messages: [{ type: "message", text: "From a chat room" }] }),
    "summaries.jsonl": jsonLines([{ type: "summary", leafUuid: "u" }]),
    "tsconfig.json": "// Not strictly JSON\n{}",
  };
  const { runs, problems, skipped } = await readFiles({ ...others, "s.jsonl": jsonLines(claudeCode()) });
  expect([runs.length, problems, skipped.sort()]).toEqual([1, [], Object.keys(others)]);
});

it("reports a damaged trace file in a folder, and does not skip it", async () => {
  const { problems, skipped } = await readFiles({
    "log.json": JSON.stringify({ messages: MESSAGES }).slice(0, 99),
  });
  expect([problems, skipped]).toEqual([[expect.stringMatching(/^log.json:1: not JSON/)], []]);
});

it.each([
  ["another format", jsonLines(Array(500).fill({ display: "ls" })), "file:1: neither OTLP"],
  ["Parquet", "PAR1\x15\0", "Save its rows as JSON Lines"],
  [
    "a misspelt role",
    JSON.stringify({ messages: [MESSAGES[0], { role: "asistant" }] }),
    'message 2: the role "asistant"',
  ],
  ["a cut zip", zipOf({ "a.json": "{}" }).subarray(0, 60), "damaged zip"],
])("says once why it cannot read %s", async (_, content, reason) => {
  expect((await readFile(content)).problems).toEqual([expect.stringContaining(reason)]);
});

it("reads one document that has a record on each line", async () => {
  const document = `{"messages": [\n${MESSAGES.map((message) => JSON.stringify(message)).join(",\n")}\n]}\n`;
  expect(await readFile(document)).toEqual(await readFile(JSON.stringify({ messages: MESSAGES })));
});

it("reads a file for each event as one run, in the order of their numbers", async () => {
  const files = openHands().map((event) => [`events/${event.id + 7}.json`, JSON.stringify(event)]);
  expect((await readFiles(Object.fromEntries(files))).runs).toEqual(
    (await readFile(jsonLines(openHands()))).runs,
  );
});

it.each(["deflate", "zstd"])(
  "reads an .eval of %s as the same log in JSON, with its scores",
  async (method) => {
    const [{ samples, ...header }] = inspect();
    const members = {
      "samples/1_epoch_1.json": samples[0],
      "summaries.json": [{ id: 1, epoch: 1 }],
      "header.json": header,
    };
    const texts = Object.entries(members).map(([name, value]) => [name, JSON.stringify(value)]);
    const found = await readFile(zipOf(Object.fromEntries(texts), method));
    expect(found).toEqual(await readFile(jsonLines(inspect())));
    expect(found.runs).toMatchObject([{ agent: "orders", scores: { reward: 1 } }]);
  },
);

it("counts a log once when a longer copy is there too, and keeps apart two that only share an id", async () => {
  const { runs } = await readFiles({
    "1.jsonl": jsonLines(claudeCode().slice(0, -3)),
    "2.jsonl": jsonLines(claudeCode()),
    "3.json": JSON.stringify({ id: "1", messages: MESSAGES }),
    "4.json": JSON.stringify({ id: "1", messages: MESSAGES.slice(0, 3) }),
    "5.json": JSON.stringify({ id: "1", messages: [MESSAGES[0], { role: "assistant", content: "None." }] }),
  });
  expect(runs.map(({ answer }) => answer)).toEqual([ANSWER, ANSWER, "None."]);
});
