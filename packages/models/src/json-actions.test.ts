import { textOf } from "@spanreel/trace";
import { expect, test } from "vitest";
import { withJsonActions } from "./json-actions.ts";
import type { Turn } from "./model.ts";
import { scriptedModel } from "./scripted.ts";
import { requestWith, user } from "./testing/mock-replies.ts";

const action = '{"tool":"read_file","arguments":{"path":"a}.txt"}}';
const call = { type: "tool_call", name: "read_file", arguments: { path: "a}.txt" } };
const text = (content: string) => ({ type: "text", content });

test("a model with no tool calls is taught actions, and sees its history as text", async () => {
  const plain = scriptedModel([action, '{"answer": "It is missing."}']);
  const model = withJsonActions(plain);
  const { message } = await model.complete(requestWith());
  const result: Turn = {
    role: "tool",
    parts: [{ type: "tool_call_response", id: null, response: "No such file", is_error: true }],
  };
  const reply = await model.complete(requestWith({ messages: [user("Go"), message, result] }));

  expect(reply.message.parts).toEqual([text("It is missing.")]);
  const { system, tools, messages } = plain.requests[1];
  expect(tools).toEqual([]);
  expect(system).toMatch(
    /^Be brief\..*Reads a file\..*You: \{"tool":"read_file","arguments":\{"path":"<path>"\}\}/s,
  );
  expect(messages.map((turn) => textOf([turn]))).toEqual([
    "Go",
    action,
    "Error from read_file:\nNo such file",
  ]);
});

test.each([
  [`\`\`\`json\n${action}\n\`\`\``, [call]],
  [`Let me look. ${action}`, [text("Let me look."), call]],
  [`[${action}, ${action}]`, [call, call]],
  ['{"action": "read_file", "args": {"path": "a}.txt"}}', [call]],
  [`${action}\nResult of read_file:\nmade up\n${action}\n{"answer": "Done."}`, [call]],
  ['{"tool": "invented", "arguments": {}}', [{ name: "invented" }]],
  ['{"tool": "read_file", "arguments": {"path": }', [{ name: "read_file", arguments: expect.any(String) }]],
  ['{"answer": 42}', [text("42")]],
  ['The record is {"name": "Ada", "age": 36}.', [text('The record is {"name": "Ada", "age": 36}.')]],
  ['It holds {"name": "Ada"}.', [text('It holds {"name": "Ada"}.')]],
])("the reply %s", async (reply, parts) => {
  const { message } = await withJsonActions(scriptedModel([reply])).complete(requestWith());
  expect(message.parts).toMatchObject(parts);
});

test("a tool that computes gets a worked sum, unless the user has examples of their own", async () => {
  const parameters = { type: "object", properties: { code: { type: "string" } }, required: ["code"] };
  const request = requestWith({ tools: [{ name: "run_code", description: null, parameters }] });
  const plain = scriptedModel(() => "Done.");
  const examples = [{ task: "Halve 8", tool: "run_code", args: { code: "8 / 2" }, result: "4", answer: "4" }];
  await withJsonActions(plain).complete(request);
  await withJsonActions(plain, { examples }).complete(request);
  expect(plain.requests.map(({ system }) => system?.match(/"code":"\d.*?"/g))).toEqual([
    ['"code":"1234 * 5678"'],
    ['"code":"8 / 2"'],
  ]);
});

test("a request with no tools is left as it is", async () => {
  const plain = scriptedModel(['{"answer": true}']);
  const { message } = await withJsonActions(plain).complete(requestWith({ tools: [] }));
  expect(plain.requests[0].system).toBe("Be brief.");
  expect(message.parts).toEqual([text('{"answer": true}')]);
});
