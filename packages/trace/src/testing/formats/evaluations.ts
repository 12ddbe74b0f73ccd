import { ANSWER, at, MODEL, ROUNDS, TASK } from "./story.ts";

/** `ask` writes a step's action, which is a tool call unless it says otherwise. */
export function atif(
  ask = ({ id, command }) => ({
    tool_calls: [{ tool_call_id: id, function_name: "bash", arguments: { command } }],
  }),
) {
  const reply = {
    source: "agent",
    message: "",
    metrics: { prompt_tokens: 100, cached_tokens: 60, completion_tokens: 10 },
  };
  const steps = [
    { source: "user", message: TASK },
    ...ROUNDS.map((round) => ({
      ...reply,
      ...ask(round),
      observation: { results: [{ content: round.output }] },
    })),
    { ...reply, message: ANSWER },
  ];
  const agent = { name: "shop", model_name: MODEL };
  return [{ schema_version: "ATIF-v1.6", session_id: "trial-1", agent, extra: { reward: 1 }, steps }];
}

export function inspect() {
  const task = { role: "user", content: "attachment://a1" };
  const usage = { input_tokens: 40, input_tokens_cache_read: 60, output_tokens: 10, total_tokens: 110 };
  const called = (message) => ({
    event: "model",
    input: [task],
    output: { model: MODEL, usage, choices: [{ message }] },
  });
  const events = [
    ...ROUNDS.flatMap(({ id, command, output, code }) => [
      called({ content: "", tool_calls: [{ id, function: "bash", arguments: { command } }] }),
      { event: "tool", id, result: output, error: code === 0 ? null : { message: output } },
    ]),
    called({ content: ANSWER }),
    { event: "span_begin", id: "grading", type: "scorer" },
    { ...called({ content: "GRADE: C" }), span_id: "grading" },
  ].map((event, index) => ({ timestamp: at(index), ...event }));
  const sample = {
    ...{ id: 1, epoch: 1, target: "3", output: {}, events },
    messages: [task, { role: "assistant", content: ANSWER }],
    attachments: { a1: TASK },
    scores: { reward: { value: "C" } },
  };
  return [
    { version: 2, eval: { task: "orders", task_id: "t1", model: `openai/${MODEL}` }, samples: [sample] },
  ];
}

/** Before November 2024 the events and the long texts were in a `transcript`. */
export function earlyInspect() {
  const [log] = JSON.parse(JSON.stringify(inspect()).replaceAll("attachment://", "tc://"));
  const [{ events, attachments, ...sample }] = log.samples;
  return [{ ...log, samples: [{ ...sample, transcript: { events, content: attachments } }] }];
}
