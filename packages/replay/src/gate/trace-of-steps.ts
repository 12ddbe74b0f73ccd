import { memoryTracer } from "@spanreel/runtime";
import type { OpenSpan, SpanAttributes } from "@spanreel/runtime/telemetry/tracer";
import { Attr, type Span, type Step, stringifyJson, toText } from "@spanreel/trace";
import { messageOfCall } from "../play/baseline.ts";

export interface Traced {
  traceId: string;
  spans: Span[];
  /** The same steps, each with the id of its span. */
  steps: Step[];
}

/** The trace of a program's run, for a server to show. A sub-agent's steps have to come after the call that ran it. */
export function traceOfSteps(agent: string, steps: readonly Step[], error: string | null): Traced {
  const tracer = memoryTracer();
  const times = steps.flatMap(({ startedAt, endedAt }) => [startedAt ?? [], endedAt ?? []].flat());
  const [start = Date.now(), end = start] = [
    times.toSorted((a, b) => a - b)[0],
    times.toSorted((a, b) => b - a)[0],
  ];
  const root = tracer.start(`invoke_agent ${agent}`, start);
  const agents: [OpenSpan, string, number][] = [[root, agent, 0]];
  /** By the type of a step, or `agent`, and the id that it came with. */
  const spans = new Map<string, OpenSpan>();

  function parentOf({ subAgent }: Step, order: number): OpenSpan {
    if (!subAgent) return root;
    let span = spans.get(`agent ${subAgent.spanId}`);
    if (!span) {
      span = (spans.get(`tool ${subAgent.callSpanId}`) ?? root).child(`invoke_agent ${subAgent.name}`, start);
      spans.set(`agent ${subAgent.spanId}`, span);
      agents.push([span, subAgent.name, order]);
    }
    return span;
  }

  const traced = steps.map((step, index): Step => {
    const [name, attributes, failure] = describe(step);
    const parent = parentOf(step, index + 1);
    const span = parent.child(name, step.startedAt ?? start);
    spans.set(`${step.type} ${step.spanId}`, span);
    span.end({
      at: step.endedAt ?? start,
      attributes: { ...attributes, [Attr.order]: index + 1 },
      error: failure,
    });
    const callSpanId = spans.get(`tool ${step.subAgent?.callSpanId}`)?.spanId;
    const subAgent = step.subAgent && {
      name: step.subAgent.name,
      spanId: parent.spanId,
      ...(callSpanId && { callSpanId }),
    };
    const follows = step.type === "model" && step.follows && spans.get(`model ${step.follows}`)?.spanId;
    return { ...step, spanId: span.spanId, subAgent, ...(follows && { follows }) };
  });
  for (const [span, name, order] of agents) {
    const attributes = {
      "gen_ai.operation.name": "invoke_agent",
      "gen_ai.agent.name": name,
      [Attr.order]: order,
    };
    span.end({ at: end, attributes, error: span === root ? error : null });
  }
  return { traceId: root.traceId, spans: tracer.spans, steps: traced };
}

function describe(step: Step): [name: string, attributes: SpanAttributes, error: string | null] {
  const textParts = (content: string): object[] => [{ type: "text", content }];
  switch (step.type) {
    case "model": {
      const attributes = {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": step.provider ?? undefined,
        "gen_ai.request.model": step.model ?? undefined,
        "gen_ai.system_instructions":
          step.system === null ? undefined : stringifyJson(textParts(step.system)),
        "gen_ai.tool.definitions": step.tools ? stringifyJson(step.tools) : undefined,
        "gen_ai.output.messages": stringifyJson([messageOfCall(step)]),
        "gen_ai.response.finish_reasons": step.stopReason ? [step.stopReason] : undefined,
        "gen_ai.usage.input_tokens": step.usage?.inputTokens,
        "gen_ai.usage.output_tokens": step.usage?.outputTokens,
        "gen_ai.usage.cache_read.input_tokens": step.usage?.cacheReadTokens,
        "gen_ai.usage.cache_write.input_tokens": step.usage?.cacheWriteTokens,
      };
      return [`chat ${step.model ?? ""}`.trim(), attributes, step.error];
    }
    case "tool": {
      const attributes = {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": step.name,
        "gen_ai.tool.call.id": step.callId ?? undefined,
        "gen_ai.tool.call.arguments": toText(step.arguments),
        "gen_ai.tool.call.result": step.result ?? undefined,
        "error.type": step.errorClass ?? undefined,
        [Attr.caller]: step.caller === "model" ? undefined : step.caller,
        [Attr.toolUnanswered]: step.outcome === "unknown" || undefined,
      };
      return [`execute_tool ${step.name}`, attributes, step.outcome === "error" ? "" : null];
    }
    default: {
      const messages = stringifyJson([
        { role: "user", parts: textParts(step.type === "user" ? step.text : "") },
      ]);
      return ["user", { [Attr.kind]: "user", "gen_ai.input.messages": messages }, null];
    }
  }
}
