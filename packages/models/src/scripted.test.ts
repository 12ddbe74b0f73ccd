import { textOf } from "@spanreel/trace";
import { expect, test } from "vitest";
import { scriptedModel } from "./scripted.ts";
import { requestWith } from "./testing/mock-replies.ts";

test("a script answers in order, with calls, parallel calls and computed replies", async () => {
  const model = scriptedModel([
    { tool: "a" },
    [{ tool: "b" }, { tool: "c" }],
    ({ system }) => `Told: ${system}`,
  ]);
  const next = async () => (await model.complete(requestWith())).message;
  expect((await next()).parts).toEqual([{ type: "tool_call", id: "call_1_1", name: "a", arguments: {} }]);
  expect((await next()).parts).toMatchObject([{ name: "b" }, { name: "c" }]);
  expect(textOf([await next()])).toBe("Told: Be brief.");
  model.assertDone();
  expect(model.provider).toBe("scripted");
});

test("an unexpected call fails at once, and again at the end in case the error was swallowed", async () => {
  const model = scriptedModel([]);
  await expect(model.complete(requestWith())).rejects.toThrow("expects 0 model call(s), but 1 came");
  expect(() => model.assertDone()).toThrow("but 1 came");
});

test("an unused reply fails", () => {
  expect(() => scriptedModel(["Never asked for."]).assertDone()).toThrow(
    "expects 1 model call(s), but 0 came",
  );
});

test("usage is given, estimated or absent", async () => {
  const model = scriptedModel([{ text: "x".repeat(400), usage: { inputTokens: 1500 } }, { usage: null }]);
  const { usage } = await model.complete(requestWith());
  expect(usage).toMatchObject({ inputTokens: 1500, outputTokens: 108 });
  expect((await model.complete(requestWith())).usage).toBeNull();
});
