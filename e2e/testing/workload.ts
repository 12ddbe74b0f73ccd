import { hash } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import type { Span } from "@spanreel/trace";
import { encodeTraces } from "@spanreel/trace/otlp";
import { agent, asked, chat, said, span, toolRun } from "@spanreel/trace/testing/spans";

interface Shape {
  calls?: number;
  /** Every call is the same, which makes a loop. */
  loops?: boolean;
  /** How many of the latest messages a model call holds. */
  window?: number;
  startedAt?: number;
  attributes?: Span["attributes"];
}

export const idOf = (name: string | number) => hash("md5", String(name));

/** An agent's span, and three for each call, and one for the answer. Each model call uses 110 tokens. */
export function traceOf(
  name: string | number,
  { calls = 6, loops = false, window = 13, startedAt = Date.now(), attributes }: Shape = {},
): Span[] {
  const messages: object[] = [said("user", `Find out why job ${name} failed`)];
  const spans = [
    span(
      1,
      null,
      { ...agent("triage"), ...attributes },
      { name: "invoke_agent triage", at: [0, calls * 3 + 3] },
    ),
  ];
  for (let n = 0; n < calls; n++) {
    const args = { path: `/logs/${name}/${loops ? 0 : n}.log` };
    const result = loops ? "[]" : `${idOf(`${name} ${n}`)} `.repeat(12);
    const first = 2 + n * 3;
    const reply = asked("read_log", args, `c${n}`);
    spans.push(span(first, 1, {}, { name: "iteration", at: [first, first + 3] }));
    spans.push(
      span(first + 1, first, chat(messages.slice(-window), reply)),
      span(first + 2, first, toolRun("read_log", args, result, `c${n}`)),
    );
    messages.push(reply, {
      role: "tool",
      parts: [{ type: "tool_call_response", id: `c${n}`, response: result }],
    });
  }
  spans.push(span(2 + calls * 3, 1, chat(messages.slice(-window), said("assistant", "The disk was full."))));
  // The builder counts in seconds, which become milliseconds here.
  const at = (time: bigint) => BigInt(startedAt) * 1_000_000n + (time - spans[0].startTime) / 1000n;
  return spans.map((made) => ({
    ...made,
    traceId: idOf(name),
    startTime: at(made.startTime),
    endTime: at(made.endTime),
  }));
}

export const protobuf = (spans: Span[]) => encodeTraces(spans, "protobuf");

/** Sends as an exporter does: again after a dropped connection or a 503, and never after any other status. */
export async function sendUntilTaken(urlOf: () => string, spans: Span[]) {
  const body = protobuf(spans);
  for (;;) {
    const headers = { "content-type": "application/x-protobuf" };
    const response = await fetch(`${urlOf()}/v1/traces`, { method: "POST", body, headers }).catch(() => null);
    await response?.arrayBuffer().catch(() => {});
    if (response?.ok) return;
    if (response && response.status !== 503) throw new Error(`The batch was lost: ${response.status}`);
    await setTimeout(50);
  }
}
