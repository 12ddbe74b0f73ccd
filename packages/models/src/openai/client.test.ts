import { describe, expect, test } from "vitest";
import type { Delta } from "../model.ts";
import { mockReplies, requestWith, stream } from "../testing/mock-replies.ts";
import { openai } from "./client.ts";

const usage = { prompt_tokens: 10, completion_tokens: 2 };
const generatedId = expect.stringMatching(/^[a-z0-9]{9}$/);
const readA = { type: "tool_call", id: generatedId, name: "read_file", arguments: { path: "a" } };
const written = '{"name": "read_file", "arguments": {"path": "a"}}';
const thoughtThenSaid = [
  { type: "reasoning", content: "Hm." },
  { type: "text", content: "Yes." },
];

async function replyTo(message: object, fields: object = { usage }) {
  const { connection } = await mockReplies({
    choices: [{ message, finish_reason: "stop", ...fields }],
    ...fields,
  });
  return openai("local", connection).complete(requestWith({ onDelta() {} }));
}

async function streamedReply(...deltas: object[]) {
  const { connection } = await mockReplies(
    stream(...deltas.map((delta) => ({ choices: [{ delta }] })), "[DONE]"),
  );
  const heard = { text: "", reasoning: "" };
  const onDelta = ({ type, text }: Delta) => {
    heard[type] += text;
  };
  const { message } = await openai("local", connection).complete(requestWith({ onDelta }));
  return { parts: message.parts, heard };
}

describe("a local server's reply", () => {
  test.each([
    ["an object", { path: "a" }, { path: "a" }],
    ["empty", "", {}],
    ["cut off", '{"path": "a', '{"path": "a'],
  ])("has a call with no id, the finish reason stop, and arguments that are %s", async (_, given, read) => {
    const reply = await replyTo({
      content: null,
      tool_calls: [{ function: { name: "read_file", arguments: given } }],
    });
    expect(reply.stop).toBe("done");
    expect(reply.message.parts).toEqual([{ ...readA, arguments: read }]);
  });

  test.each([
    written,
    `\`\`\`json\n${written}\n\`\`\``,
    `<tool_call>\n${written}\n</tool_call>`,
    `[TOOL_CALLS][${written}]`,
    written.replace("arguments", "parameters"),
  ])("has its call in the text: %s", async (content) => {
    expect((await replyTo({ content })).message.parts).toEqual([readA]);
  });

  test.each([
    written.replace("read_file", "Ada"),
    `You could send ${written} yourself.`,
    '{"name": "read_file", "description": "Reads a file."}',
  ])("only looks like a call: %s", async (content) => {
    expect((await replyTo({ content })).message.parts).toEqual([{ type: "text", content }]);
  });

  test.each([
    { content: "Yes.", reasoning: "Hm." },
    { content: "Yes.", reasoning_content: "Hm." },
    { content: "<think>\nHm.\n</think>\n\nYes." },
    { content: "Hm.\n</think>\n\nYes." },
    { content: "Hm.</think>Yes." },
  ])("has reasoning: %j", async (message) => {
    expect((await replyTo(message)).message.parts).toEqual(thoughtThenSaid);
  });

  test("may talk about think tags", async () => {
    const content = "Strip `<think>...</think>` first.";
    expect((await replyTo({ content })).message.parts).toEqual([{ type: "text", content }]);
  });

  test("is a failed turn when it has no content and no usage", async () => {
    const reply = await replyTo({ content: null }, { usage: { prompt_tokens: 0, completion_tokens: 0 } });
    expect(reply).toMatchObject({ stop: "invalid", usage: null });
  });

  test("is cut off, or refuses", async () => {
    expect((await replyTo({ content: "Ha" }, { finish_reason: "length" })).stop).toBe("truncated");
    expect((await replyTo({ content: null }, { finish_reason: "content_filter" })).stop).toBe("refused");
    expect((await replyTo({ content: null, refusal: "No." })).stop).toBe("refused");
  });
});

describe("a local server's stream", () => {
  const start = (fields: object) => ({
    tool_calls: [{ ...fields, function: { name: "read_file", arguments: '{"path":' } }],
  });
  const end = (fields: object, path: string) => ({
    tool_calls: [{ ...fields, function: { arguments: `"${path}"}` } }],
  });

  test.each([
    ["no index", [start({}), end({}, "a"), start({}), end({}, "b")]],
    [
      "one index",
      [
        start({ index: 0, id: "x" }),
        end({ index: 0 }, "a"),
        start({ index: 0, id: "y" }),
        end({ index: 0 }, "b"),
      ],
    ],
    [
      "the name in every piece",
      ['{"path":', '"a"}', '{"path":', '"b"}'].map((piece) => ({
        tool_calls: [{ index: 0, id: "", function: { name: "read_file", arguments: piece } }],
      })),
    ],
    [
      "interleaved pieces",
      [start({ index: 0 }), start({ index: 1 }), end({ index: 0 }, "a"), end({ index: 1 }, "b")],
    ],
  ])("has parallel calls with %s", async (_, deltas) => {
    const { parts } = await streamedReply(...deltas);
    expect(parts).toMatchObject([{ arguments: { path: "a" } }, { arguments: { path: "b" } }]);
  });

  test("splits its think tags between chunks", async () => {
    const { parts, heard } = await streamedReply(
      ...[..."<think>Hm.</think>Yes."].map((content) => ({ content })),
    );
    expect(parts).toEqual(thoughtThenSaid);
    expect(heard).toEqual({ reasoning: "Hm.", text: "Yes." });
  });
});

test("a local server needs no key", async () => {
  const { connection, requests } = await mockReplies({ choices: [{ message: { content: "Hello." } }] });
  await openai("local", { ...connection, apiKey: "" }).complete(requestWith());
  expect(requests[0].headers).not.toHaveProperty("authorization");
});
