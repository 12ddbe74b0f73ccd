import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { afterAll, describe, expect, it } from "vitest";
import { encodeTraces } from "../otlp/index.ts";
import { agent, chat, said, span } from "../testing/spans.ts";
import { readRuns, readTraceStream } from "./index.ts";

const folder = mkdtempSync(join(tmpdir(), "spanreel-files-"));
afterAll(() => rmSync(folder, { recursive: true }));

async function read(...contents) {
  const paths = contents.map((content, index) => {
    writeFileSync(join(folder, `${index}.json`), content);
    return join(folder, `${index}.json`);
  });
  return readPaths(paths);
}

async function readPaths(paths) {
  const found = { runs: [], problems: [] };
  for await (const run of readRuns(paths, {
    onProblem: (message) => found.problems.push(message.replace(`${folder}/`, "")),
  }))
    found.runs.push(run);
  return found;
}

const log = (id) => ({
  id,
  messages: [
    { role: "user", content: 'Xin chào {"a"} \\' },
    { role: "assistant", content: "Chào" },
  ],
});
const logs = [log("a"), log("b")];
const lines = logs.map((record) => JSON.stringify(record));
const clean = `${lines.join("\n")}\n`;

it.each([
  ["a BOM", `\ufeff${clean}`],
  ["CRLF", clean.replaceAll("\n", "\r\n")],
  ["blank lines", `\n\n${lines.join("\n  \n")}`],
  ["an array", JSON.stringify(logs)],
  ["an array with a record to a line", `[\n${lines.join(",\n")}\n]\n`],
  ["two records on a line", `${lines.join(" ")}\n`],
  ["a pretty array", JSON.stringify(logs, null, 2)],
  ["pretty objects", logs.map((record) => JSON.stringify(record, null, "\t")).join("\n")],
  ["other key order", logs.map(({ id, messages }) => JSON.stringify({ messages, id })).join("\n")],
  ["gzip", gzipSync(clean)],
  ["each record twice", clean + clean],
])("reads a file with %s like a clean one", async (_, content) => {
  const expected = await read(clean);
  expect(expected.runs.map((run) => run.externalId)).toEqual(["a", "b"]);
  expect(await read(content)).toEqual(expected);
});

it("reads the same however the stream is cut", async () => {
  const bytes = Buffer.from(" ".repeat(5000) + JSON.stringify(logs, null, 1));
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 1, max: 50 }), async (size) => {
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
        bytes.subarray(n * size, (n + 1) * size),
      );
      const types = [];
      for await (const { type } of readTraceStream("f", Readable.from(chunks))) types.push(type);
      expect(types).toEqual(["log", "log"]);
    }),
    { seed: 4, numRuns: 20 },
  );
});

describe("what cannot be read", () => {
  it.each([
    ["cut inside a string", lines[0].slice(0, 50), "not JSON"],
    ["cut between values", '{"messages": [{"role": "user"},', "not JSON"],
    ["only a brace", "{", "not JSON"],
    ["prose", "Exported on Monday", "not JSON"],
    ["another kind of object", '{"rows": []}', "neither OTLP"],
    ["a message with no role", '{"messages": [{"content": "x"}]}', 'message 1 has no "role"'],
    ["too deep", `{"messages": ${"[".repeat(600)}${"]".repeat(600)}}`, "nested over 512"],
  ])("names a line that is %s, and reads the rest", async (_, bad, reason) => {
    const { runs, problems } = await read([lines[0], bad, lines[1]].join("\n"));
    expect(runs).toHaveLength(2);
    expect(problems).toEqual([expect.stringMatching(new RegExp(`^0.json:2: .*${reason}`))]);
  });

  it.each([
    ["", "holds no traces"],
    [Buffer.from(`\ufeff${clean}`, "utf16le"), "save it as UTF-8"],
    [Buffer.from(clean, "latin1"), "utf-8"],
    [gzipSync(clean).subarray(0, 40), "damaged gzip"],
  ])("says why a whole file is unreadable (%#)", async (content, reason) => {
    expect((await read(content)).problems[0]).toContain(reason);
  });

  it("names a missing file", async () => {
    expect((await readPaths([join(folder, "gone")])).problems).toEqual(["gone: no such file or folder"]);
  });
});

it("merges one trace from files of different forms", async () => {
  const { runs } = await read(
    encodeTraces([span(1, null, agent("a"))], "protobuf"),
    encodeTraces([span(2, 1, chat([], said("assistant", "Hi")))], "json"),
  );
  expect(runs).toMatchObject([{ spanCount: 2, answer: "Hi" }]);
});

it("finds the trace files under a folder, in any case", async () => {
  mkdirSync(join(folder, "logs/old"), { recursive: true });
  writeFileSync(join(folder, "logs/old/RUNS.JSONL"), clean);
  writeFileSync(join(folder, "logs/notes.txt"), "not a trace");
  expect(await readPaths([join(folder, "logs")])).toMatchObject({ runs: { length: 2 }, problems: [] });
});

describe("a chat log", () => {
  it("has no times, and pairs results with calls whose ids are reused", async () => {
    const call = (n) => ({
      role: "assistant",
      tool_calls: [{ id: "1", function: { name: "get", arguments: `{"n": ${n}}` } }],
    });
    const messages = [
      log("").messages[0],
      call(1),
      { role: "tool", tool_call_id: "1", content: "one" },
      call("9007199254740993"),
    ];
    const [run] = (await read(JSON.stringify({ model: "m", scores: { right: true }, messages }))).runs;
    expect(run).toMatchObject({
      status: "stopped",
      model: "m",
      startedAt: null,
      endedAt: null,
      usage: null,
      scores: { right: 1 },
    });
    expect(run.steps.filter((step) => step.type === "tool")).toMatchObject([
      { arguments: { n: 1 }, result: "one", outcome: "ok" },
      { arguments: { n: 9007199254740993n }, result: null, outcome: "unknown" },
    ]);
  });

  it("may be in Anthropic's shape", async () => {
    const messages = [
      { role: "user", content: "Read it" },
      { role: "assistant", content: [{ type: "tool_use", id: "t", name: "read", input: {} }] },
      {
        role: "user",
        content: [
          {
            type: "tool_result",
            tool_use_id: "t",
            is_error: true,
            content: [{ type: "text", text: "gone" }],
          },
        ],
      },
    ];
    const [run] = (
      await read(
        JSON.stringify({ system: "Be brief", tools: [{ name: "read", input_schema: {} }], messages }),
      )
    ).runs;
    expect(run.steps).toMatchObject([
      { text: "Read it" },
      { system: "Be brief", tools: [{ name: "read" }] },
      { outcome: "error", result: "gone" },
    ]);
  });
});
