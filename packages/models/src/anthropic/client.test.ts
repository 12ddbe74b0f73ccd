import { textOf } from "@spanreel/trace";
import { expect, test } from "vitest";
import { mockAnthropic } from "../testing/mock-anthropic.ts";
import { mockReplies, requestWith, user } from "../testing/mock-replies.ts";
import { standInSignature } from "./blocks.ts";
import { anthropic } from "./client.ts";

const hello = { content: [{ type: "text", text: "Hello." }], stop_reason: "end_turn" };

test.each([
  ["end_turn", "done"],
  ["tool_use", "done"],
  ["stop_sequence", "done"],
  ["max_tokens", "truncated"],
  ["pause_turn", "paused"],
  ["refusal", "refused"],
  ["model_context_window_exceeded", "context-full"],
  ["schema_enforcement_failed", "invalid"],
])("the stop reason %s means %s", async (stopReason, stop) => {
  const { connection } = await mockReplies({ ...hello, stop_reason: stopReason });
  expect(await anthropic("m", connection).complete(requestWith())).toMatchObject({ stop, stopReason });
});

test("thinking goes back untouched and in its place", async () => {
  const content = [
    { type: "thinking", thinking: "", signature: "c2ln" },
    { type: "tool_use", id: "toolu_1", name: "read_file", input: { path: "a" }, caller: { type: "direct" } },
    { type: "redacted_thinking", data: "b3BhcXVl" },
    { type: "text", text: "Reading.", citations: null },
  ];
  const { connection, requests } = await mockReplies({ content, stop_reason: "tool_use" }, hello);
  const model = anthropic("m", connection);
  const { message } = await model.complete(requestWith());
  await model.complete(requestWith({ messages: [user("Go"), message] }));
  expect(JSON.parse(requests[1].text).messages[1]).toEqual({ role: "assistant", content });
});

test("input tokens include the cache, which is on unless switched off", async () => {
  const usage = {
    input_tokens: 5,
    cache_read_input_tokens: 128_955,
    cache_creation_input_tokens: 1253,
    output_tokens: 9,
  };
  const { connection, requests } = await mockReplies({ ...hello, usage }, hello);
  const reply = await anthropic("m", connection).complete(requestWith());
  await anthropic("m", { ...connection, cache: false }).complete(requestWith());
  expect(reply.usage).toMatchObject({
    inputTokens: 130_213,
    cacheReadTokens: 128_955,
    cacheWriteTokens: 1253,
  });
  const cached = { cache_control: { type: "ephemeral" } };
  expect(JSON.parse(requests[0].text)).toMatchObject({ ...cached, system: [cached] });
  expect(requests[1].text).not.toContain("cache_control");
});

test("a thinking budget comes on top of the reply's, and a long reply is streamed", async () => {
  await using api = await mockAnthropic(["Hello."]);
  await anthropic("m", { ...api.connection, thinking: 20_000 }).complete(requestWith());
  const thinking = { type: "enabled", budget_tokens: 20_000 };
  expect(api.bodies[0]).toMatchObject({ thinking, max_tokens: 36_000, stream: true });
});

test("a call cut off in mid-stream keeps the text that was written", async () => {
  await using api = await mockAnthropic([
    { calls: [{ tool: "read_file", args: '{"path": "a' }], stop: "truncated" },
  ]);
  const reply = await anthropic("m", api.connection).complete(requestWith({ onDelta() {} }));
  expect(reply).toMatchObject({ stop: "truncated", message: { parts: [{ arguments: '{"path": "a' }] } });
});

test("a plain reply to a streamed request is accepted, and /v1 is not doubled", async () => {
  const { connection, requests } = await mockReplies(hello);
  const reply = await anthropic("m", { baseUrl: `${connection.baseUrl}/v1/` }).complete(
    requestWith({ onDelta() {} }),
  );
  expect(textOf([reply.message])).toBe("Hello.");
  expect(requests[0].url).toBe("/v1/messages");
});

test("another program's request is forwarded with its options, less thinking that Anthropic never signed", async () => {
  const { connection, requests } = await mockReplies(hello);
  const thinking = { type: "thinking", thinking: "Hm.", signature: standInSignature("Hm.") };
  const said = { role: "assistant", content: hello.content };
  const options = { max_tokens: 7, tool_choice: { type: "any" } };
  const body = { ...options, model: "old", messages: [{ ...said, content: [thinking, ...said.content] }] };
  const native = { provider: "anthropic", body, headers: { "anthropic-beta": "x" } };
  await anthropic("new", connection).complete(requestWith({ native }));
  expect(JSON.parse(requests[0].text)).toEqual({ ...options, model: "new", messages: [said] });
  expect(requests[0].headers["anthropic-beta"]).toBe("x");
});
