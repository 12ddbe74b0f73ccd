import { expect, it } from "vitest";
import { deriveRun } from "../derive/derive-run.ts";
import { asked, chat, said, span } from "../testing/spans.ts";
import { readMessages } from "./messages.ts";

const task = said("user", "Find it");
const query = { query: "it" };
const text = { type: "text", text: "Found." };
const replying = (...content) => ({ role: "assistant", content });
const runOf = (...replies) =>
  deriveRun([span(1, null), ...replies.map((reply, n) => span(n + 2, 1, chat([task], reply)))]);

it.each([
  [
    "the GenAI conventions",
    { type: "server_tool_call", id: "s", name: "search", server_tool_call: { type: "web_search", ...query } },
    {
      type: "server_tool_call_response",
      id: "s",
      server_tool_call_response: { type: "web_search", output: "here" },
    },
  ],
  [
    "OpenTelemetry's instrumentation of the Responses API",
    { type: "server_tool_call", id: "l", server_tool_call: { type: "mcp_list_tools", tools: [] } },
    {
      type: "server_tool_call",
      id: "s",
      name: "search",
      server_tool_call: { type: "mcp", arguments: '{"query":"it"}', output: "here", status: "completed" },
    },
  ],
  [
    "Anthropic's MCP connector",
    { type: "mcp_tool_use", id: "s", name: "search", input: query },
    { type: "mcp_tool_result", tool_use_id: "s", content: [{ type: "text", text: "here" }] },
  ],
  [
    "the Responses API",
    { type: "mcp_call", id: "s", name: "search", arguments: '{"query":"it"}', output: "here" },
  ],
  [
    "the Vercel AI SDK",
    { type: "tool-call", toolCallId: "s", toolName: "search", input: query, providerExecuted: true },
    { type: "tool-result", toolCallId: "s", output: { type: "text", value: "here" } },
  ],
  [
    "LangChain",
    { type: "server_tool_call", id: "s", name: "search", args: query },
    { type: "server_tool_result", tool_call_id: "s", status: "success", output: "here" },
  ],
])("a tool that the provider ran, as %s has it, is a step and no request", (_, ...parts) => {
  const reply = replying(...parts, text);
  expect(runOf(reply)).toMatchObject({
    status: "ok",
    answer: "Found.",
    warnings: [],
    steps: [
      { type: "user" },
      { type: "tool", name: "search", arguments: query, outcome: "ok", result: "here" },
      { type: "model", calls: [] },
    ],
  });
  expect(readMessages(readMessages(reply))).toEqual(readMessages(reply));
});

it.each([
  [{ type: "web_search_call", id: "s", status: "failed", action: query }],
  [{ type: "server_tool_call", id: "s", server_tool_call: { type: "web_search", status: "failed" } }],
  [{ type: "mcp_call", id: "s", name: "send", arguments: "{}", error: "Refused" }],
  [{ executableCode: { code: "1/0" } }, { codeExecutionResult: { outcome: "OUTCOME_FAILED" } }],
  [
    { type: "server_tool_use", id: "s", name: "web_search", input: query },
    { type: "web_search_tool_result", tool_use_id: "s", content: { type: "web_search_tool_result_error" } },
  ],
])("keeps the failure of %o", (...parts) => {
  expect(runOf(replying(...parts, text)).steps[1]).toMatchObject({ type: "tool", outcome: "error" });
});

it.each([
  ["opentelemetry.instrumentation.openai.v1", { "gen_ai.response.id": "resp_1" }, true],
  ["opentelemetry.instrumentation.anthropic", { "gen_ai.response.id": "msg_1" }, true],
  ["opentelemetry.instrumentation.openai.v1", { "gen_ai.response.id": "chatcmpl-1" }, undefined],
  ["opentelemetry.instrumentation.genai.openai", { "gen_ai.response.id": "resp_1" }, undefined],
])("knows whether %s may have left them out of %o", (name, attributes, omits) => {
  const source = { resource: {}, scope: { name, version: "", attributes: {} } };
  const { steps } = deriveRun([span(1, null, chat([task], replying(text), attributes), { source })]);
  expect(steps[1].omitsProviderTools).toBe(omits);
});

it.each([
  ["marked in a stream", "function", "search", "tool-calls", { providerExecuted: true }, "provider"],
  ["of a provider's tool", "provider", "search", "stop", {}, "provider"],
  ["of an MCP server's tool", "provider-defined", "mcp", "stop", {}, "provider"],
  ["of a provider's tool that the program runs", "provider", "search", "tool-calls", {}, "model"],
  ["of a function", "function", "search", "stop", {}, "model"],
])("knows who runs a Vercel call %s", (_, type, name, finishReason, mark, caller) => {
  const call = {
    "ai.operationId": "ai.generateText.doGenerate",
    "ai.prompt.tools": [JSON.stringify({ type, name })],
    "ai.response.text": "Found.",
    "ai.response.toolCalls": JSON.stringify([{ toolCallId: "s", toolName: "search", input: query, ...mark }]),
    "ai.response.finishReason": finishReason,
  };
  const { status, steps } = deriveRun([span(1, null, call)]);
  expect(steps.find((step) => step.type === "tool")).toMatchObject({
    name: "search",
    arguments: query,
    caller,
  });
  expect(status).toBe(caller === "provider" ? "ok" : "stopped");
});

it("finds a result in the reply after a pause", () => {
  const run = runOf(
    replying({ type: "server_tool_use", id: "s", name: "code_execution", input: {} }),
    replying({ type: "code_execution_tool_result", tool_use_id: "s", content: { stdout: "4" } }, text),
  );
  expect(run.steps[1]).toMatchObject({ name: "code_execution", result: '{"stdout":"4"}' });
});

it.each([
  { type: "tool-result", toolCallId: "c1", output: { type: "execution-denied", reason: "Too risky" } },
  { type: "tool_call_response", id: "c1", response: { denied: true, reason: "Too risky" } },
])("a call that was denied did not succeed, as a $type", (denial) => {
  const call = asked("delete", {});
  const history = [task, call, { role: "tool", content: [denial] }];
  const run = deriveRun([span(2, 1, chat([task], call)), span(3, 1, chat(history, replying(text)))]);
  expect(run.steps[2]).toMatchObject({
    outcome: "error",
    result: "The call was denied, and did not run: Too risky",
  });
  // The request for approval may have ended an earlier run.
  expect(deriveRun([span(3, null, chat(history, replying(text)))]).steps).toMatchObject([
    { type: "user" },
    { name: "delete", outcome: "error" },
    { type: "model" },
  ]);
});
