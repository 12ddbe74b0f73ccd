import { expect, it } from "vitest";
import { agent, asked, chat, said, span, spanId, toolRun } from "../testing/spans.ts";
import { deriveRun } from "./derive-run.ts";

const task = said("user", "Refund order 7");
const answered = (id, response) => ({ role: "tool", parts: [{ type: "tool_call_response", id, response }] });

it.each([
  ["JavaScript", { "tool.name": "handoff_to_Billing_Desk", "input.value": '{"from_agent":"Triage"}' }],
  ["Python", { "input.value": "Triage", "output.value": "Billing Desk" }],
])("a handoff, as OpenInference for %s has it, is one call in one conversation", (_, attributes) => {
  const calls = {
    role: "assistant",
    parts: [...asked("transfer_to_billing_desk", {}).parts, ...asked("get_order", { id: 7 }, "c2").parts],
  };
  const history = [task, calls, answered("c1", '{"assistant":"Billing Desk"}'), answered("c2", "$80")];
  const run = deriveRun([
    span(1, null, {}, { at: [1, 9] }),
    span(2, 1, agent("Triage"), { at: [2, 5] }),
    span(3, 2, chat([task], calls)),
    span(4, 2, { "openinference.span.kind": "TOOL", ...attributes }, { name: "handoff to Billing Desk" }),
    span(6, 1, agent("Billing Desk"), { at: [6, 8] }),
    span(7, 6, chat(history, said("assistant", "Done"))),
  ]);
  expect(run.steps).toMatchObject([
    { type: "user" },
    { type: "model" },
    { name: "transfer_to_billing_desk", handoff: "Billing Desk", result: '{"assistant":"Billing Desk"}' },
    { name: "get_order", result: "$80" },
    { type: "model", text: "Done", subAgent: null },
  ]);
});

it("a sub-agent names the call that ran it, and a result keeps what the model was sent of it", () => {
  const call = asked("research", {});
  const run = deriveRun([
    span(1, null, agent("lead"), { at: [1, 9] }),
    span(2, 1, chat([task], call)),
    span(3, 1, toolRun("research", {}, '{"found": true}'), { at: [3, 6] }),
    span(4, 3, agent("researcher"), { at: [4, 5.5] }),
    span(5, 4, chat([said("user", "Look")], said("assistant", "Found"))),
    span(7, 1, chat([task, call, answered("c1", "{'found': True}")], said("assistant", "Done"))),
  ]);
  expect(run.steps[2]).toMatchObject({ result: '{"found": true}', shown: "{'found': True}" });
  expect(run.steps[4].subAgent).toEqual({ name: "researcher", spanId: spanId(4), callSpanId: spanId(3) });
});

it("reads the prompt and the settings that the Responses API repeats in its reply", () => {
  const output = [
    { type: "reasoning", summary: [] },
    { type: "shell_call", call_id: "c1", action: { commands: ["ls"] } },
  ];
  const [, step] = deriveRun([
    span(1, null, {
      "openinference.span.kind": "LLM",
      "input.value": JSON.stringify([{ role: "user", content: "List" }]),
      "output.value": JSON.stringify({ instructions: "Be brief.", output }),
      "llm.invocation_parameters": JSON.stringify({ model: "m", top_p: 0.5, reasoning: { effort: "low" } }),
    }),
  ]).steps;
  expect(step).toMatchObject({
    system: "Be brief.",
    reasoning: null,
    calls: [{ callId: "c1", name: "shell", arguments: { commands: ["ls"] } }],
    settings: { model: "m", temperature: null, top_p: 0.5, reasoning_effort: "low" },
  });
});
