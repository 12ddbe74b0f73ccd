import { Readable } from "node:stream";
import { toBundles } from "@spanreel/store/spans/bundle";
import { label, searchable } from "@spanreel/store/summaries/labels";
import { deriveRun } from "@spanreel/trace/derive";
import { readTraceStream } from "@spanreel/trace/files";
import { createRedactor } from "@spanreel/trace/redact";
import { slowShapes } from "@spanreel/trace/testing/growth";
import { asked, chat, said, span, toolRun } from "@spanreel/trace/testing/spans";
import { expect, test } from "vitest";

/** The text as each dialect's raw attributes, which need not be the JSON that they should be. */
const rawSpans = (text) =>
  [
    { "gen_ai.operation.name": "chat", "gen_ai.input.messages": text, "gen_ai.output.messages": text },
    { "gen_ai.operation.name": "chat", "gen_ai.request.model": text, "gen_ai.tool.definitions": text },
    { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": text, "gen_ai.tool.call.arguments": text },
    { "openinference.span.kind": "LLM", "input.value": text, "output.value": text },
    { "openinference.span.kind": "TOOL", "input.value": text, "output.value": text },
    { "traceloop.span.kind": "tool", "traceloop.entity.input": text, "traceloop.entity.output": text },
    { "ai.operationId": "ai.generateText.doGenerate", "ai.prompt.messages": text, [text]: "a name" },
  ].map((attributes, n) => span(n + 1, n ? 1 : null, attributes, { name: text }));

// The detectors' own parsers are tested beside them.
const PARSERS = {
  "the dialects": (text) => deriveRun(rawSpans(text), { silent: true }),
  "messages and results": (text) =>
    deriveRun([
      span(1, null, chat([said("system", text), said("user", text)], asked("read", { path: text }))),
      span(2, 1, toolRun("read", { path: text }, text)),
      span(3, 1, chat([said("user", text)], said("assistant", text))),
    ]),
  redaction: (text) =>
    createRedactor({ personalData: true }).batch({ spans: [span(1, null, { text })], logs: [] }),
  packing: (text) => toBundles({ spans: [span(1, null, { text, list: `[{"role":${text}` })], logs: [] }),
  indexing: (text) => [label("user", text), searchable(text)],
  "the file reader": (text) =>
    Readable.from(readTraceStream("file", Readable.from([Buffer.from(text)]))).toArray(),
};

test.for(Object.entries(PARSERS))("time grows with a text's length and no faster: %s", async ([, parse]) => {
  expect(await slowShapes(parse)).toEqual([]);
});

test("a quadratic parser would be caught", async () => {
  expect(
    await slowShapes((text) => text.startsWith("é") && text.slice(text.length / 2).normalize()),
  ).toContain('["é","\u0301\u0316"]');
});
