import { scriptedModel } from "@spanreel/models";
import { defineAgent } from "@spanreel/runtime";
import { slowShapes } from "@spanreel/trace/testing/growth";
import { expect, test } from "vitest";
import { masked, promptChanges, promptOf } from "./prompt.ts";

test.each([
  ["Today is Monday, March 3, 2026, 09:30.", "Today is Friday, April 17, 2026, 23:01."],
  ["Now: 2026-03-03T09:30:00.123Z", "Now: 2026-04-17T23:01:59.000Z"],
  ["Session 0b0e7c7e-5a0d-4a55-9d1e-0c5c1f0e9a11.", "Session 7f9c2ba4-e88f-427d-a160-4507c6e5b0aa."],
  ["You serve cus_8f3a2b91 (ana@example.com).", "You serve cus_07c4d5e6 (bo.li@shop.example)."],
  ["The order id is 17.", "The order id is 48213."],
  ["Be kind.\nCustomer name: Ana Lopez\nBe brief.", "Be kind.\r\nCustomer name: Bo Li\r\nBe brief.\n"],
  [
    "Use this.\n<context>\nKettles boil.\n</context>\nCite it.",
    "Use this.\n<context>Lamps\nglow.</context>\nCite it.",
  ],
])("%j is the same prompt as %j", (a, b) => {
  expect(masked(a)).toBe(masked(b));
});

test.each([
  ["Refund up to 100 dollars.", "Refund up to 500 dollars."],
  ["Refund up to 100USD.", "Refund up to 500USD."],
  ["Never refund.", "Always refund."],
  ["Read the <context> tag.\nBe kind.\n</context>", "Read the <context> tag.\nBe rude.\n</context>"],
  ["<context>\nBe kind.", "<context>\nBe rude."],
  ["User: Where is it?\nYou: It has shipped.", "User: Where is it?\nYou: I do not know."],
])("%j is another prompt than %j", (a, b) => {
  expect(masked(a)).not.toBe(masked(b));
});

test("the diff shows the changed words, and not the date", () => {
  const changes = promptChanges(
    masked("It is 2026-03-03. Always ask."),
    masked("It is 2026-04-17. Never ask."),
  );
  expect(changes.filter(({ change }) => change !== "same").map(({ text }) => text)).toEqual([
    "Always",
    "Never",
  ]);
});

test("the rules that the runtime adds for one task make no new prompt", async () => {
  const agent = defineAgent({ name: "tidy", system: "Be brief.", telemetry: false });
  const options = {
    scope: { paths: ["notes"], readOnly: true },
    expectedItems: ["a"],
    model: scriptedModel(() => "Done."),
  };
  expect(promptOf((await agent.run("Look around.", options)).run)).toBe("Be brief.");
});

test("masking takes linear time", async () => {
  expect(await slowShapes(masked)).toEqual([]);
});
