import { ANSWER, at, MESSAGES, MODEL, ROUNDS, TASK, USAGE } from "./story.ts";

/** The run as a tracing product sees it, in no product's form. */
const SPANS = [
  { kind: "root", name: "shop", input: { question: TASK }, output: { answer: ANSWER } },
  ...MESSAGES.slice(1).map((message, index) => {
    if (message.role === "assistant")
      return { kind: "model", name: "chat", input: MESSAGES.slice(0, index + 1), output: message };
    const { id, command, output, code } = ROUNDS.find(({ id }) => id === message.tool_call_id);
    const result = { type: "tool", name: "bash", tool_call_id: id, content: output };
    return {
      kind: "tool",
      name: "bash",
      input: { command },
      output: result,
      error: code === 0 ? null : output,
    };
  }),
].map((span, index) => ({
  ...span,
  id: `a${index}`,
  parent: index === 0 ? null : "a0",
  start: at(index),
  end: at(index === 0 ? 9 : index + 1),
}));

export const langSmith = () =>
  SPANS.map(({ kind, id, parent, name, input, output, error, start, end }) => ({
    ...{ id, name, error, trace_id: "a0", parent_run_id: parent, start_time: start, end_time: end },
    run_type: { root: "chain", model: "llm", tool: "tool" }[kind],
    inputs: kind === "model" ? { model: MODEL, messages: input } : input,
    outputs: { root: output, model: { choices: [{ message: output }], usage: USAGE }, tool: { output } }[
      kind
    ],
  }));

export const langSmithCommand = () =>
  langSmith().map(({ id, outputs: { usage, ...outputs }, ...run }) => ({
    ...run,
    run_id: id,
    outputs,
    token_usage: usage,
  }));

export const langSmithBulk = () =>
  langSmith().map((run) => ({
    ...run,
    inputs: JSON.stringify(run.inputs),
    outputs: JSON.stringify(run.outputs),
  }));

export function langfuse(toolType = "TOOL") {
  const observations = SPANS.map(({ kind, id, parent, name, input, output, error, start, end }) => ({
    ...{ id, name, traceId: "trace-1", parentObservationId: parent, startTime: start, endTime: end },
    type: { root: "SPAN", model: "GENERATION", tool: toolType }[kind],
    level: error ? "ERROR" : "DEFAULT",
    input: JSON.stringify(input),
    output: JSON.stringify(output),
    ...(kind === "model" && {
      model: MODEL,
      usageDetails: { input: 40, input_cached_tokens: 60, output: 10 },
      metadata: {
        attributes: {
          "ai.operationId": "ai.streamText.doStream",
          "ai.usage.reasoningTokens": '{"intValue":0}',
        },
      },
    }),
  }));
  return [{ trace: { id: "trace-1", name: "shop", timestamp: at(0), bookmarked: false }, observations }];
}

/** As its LangChain handler once wrote them: tools as plain spans, and calls among a message's extras. */
export function earlyLangfuse() {
  const [{ trace, observations }] = langfuse("SPAN");
  const moved = ({ tool_calls, ...message }) => ({
    ...message,
    role: message.role === "tool" ? "bash" : message.role,
    additional_kwargs: { tool_calls },
  });
  const rewritten = ({ input, output }) => ({
    input: JSON.parse(input).map(moved),
    output: moved(JSON.parse(output)),
  });
  return [
    { ...trace, observations: observations.map((row) => ({ ...row, ...(row.model && rewritten(row)) })) },
  ];
}

export function jaeger() {
  const attributesOf = {
    root: () => ({ "operation.name": "invoke_agent" }),
    model: ({ input, output }) => ({
      "operation.name": "chat",
      "request.model": MODEL,
      "input.messages": JSON.stringify(input),
      "output.messages": JSON.stringify([output]),
      "usage.input_tokens": 100,
      "usage.cache_read.input_tokens": 60,
      "usage.output_tokens": 10,
    }),
    tool: ({ input, output }) => ({
      "operation.name": "execute_tool",
      "tool.name": "bash",
      "tool.call.id": output.tool_call_id,
      "tool.call.arguments": JSON.stringify(input),
      "tool.call.result": output.content,
    }),
  };
  const tag = ([key, value]) => ({
    key: `gen_ai.${key}`,
    value,
    type: typeof value === "number" ? "int64" : "string",
  });
  const spans = SPANS.map((span) => ({
    ...{ traceID: "ab", spanID: span.id, operationName: span.name, processID: "p1" },
    references: span.parent ? [{ refType: "CHILD_OF", traceID: "ab", spanID: span.parent }] : [],
    startTime: Date.parse(span.start) * 1000,
    duration: (Date.parse(span.end) - Date.parse(span.start)) * 1000,
    tags: [
      ...Object.entries(attributesOf[span.kind](span)).map(tag),
      { key: "error", type: "bool", value: !!span.error },
    ],
  }));
  return [{ data: [{ traceID: "ab", spans, processes: { p1: { serviceName: "shop" } } }] }];
}
