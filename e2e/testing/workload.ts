import { hash, randomBytes } from "node:crypto";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";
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

/** A chat as OpenInference records it, whose first message holds an image that is sent again with every call. */
export function imageChat(name: string, turns: number, imageBytes: number): Span[] {
  const url = `data:image/png;base64,${randomBytes((imageBytes * 3) / 4).toString("base64")}`;
  const content = [
    { type: "text", text: "What is this?" },
    { type: "image_url", image_url: { url } },
  ];
  let history = JSON.stringify({ role: "user", content });
  const calls = Array.from({ length: turns }, (_, turn) => {
    const reply = { role: "assistant", content: `It’s chart ${turn}.` };
    const attributes = {
      "openinference.span.kind": "LLM",
      "input.value": `{"model": "gpt-4o", "messages": [${history}]}`,
      "output.value": JSON.stringify({ choices: [{ message: reply }] }),
      "llm.input_messages.0.message.contents.1.message_content.image.image.url": url,
    };
    history += `, ${JSON.stringify(reply)}, ${JSON.stringify({ role: "user", content: `And part ${turn}?` })}`;
    return span(turn + 2, 1, attributes);
  });
  return [...calls, span(1, null, agent("viewer"), { at: [0, turns + 3] })].map((made) => ({
    ...made,
    traceId: idOf(name),
  }));
}

/** A trace of a few dozen megabytes at most, whose request holds JSON that is twenty times as large once parsed. */
export function tooLargeToAnalyse(name: string, objects: number): Span[] {
  const attributes = { "openinference.span.kind": "LLM", "input.value": `[${"{},".repeat(objects)}{}]` };
  return [{ ...span(1, null, attributes), traceId: idOf(name) }];
}

/** Starts a post, sends some of its body and then nothing more. Gives what the server says before it hangs up. */
export async function stall(
  url: string,
  announced: number,
  sent: number,
): Promise<{ reply: Promise<string> }> {
  const { hostname, port } = new URL(url);
  const socket = connect(Number(port), hostname);
  const reply = text(socket).catch(String);
  socket.write(
    `POST /v1/traces HTTP/1.1\r\nhost: ${hostname}\r\ncontent-type: application/x-protobuf\r\ncontent-length: ${announced}\r\n\r\n`,
  );
  await new Promise((written) => socket.write(Buffer.alloc(sent), written));
  return { reply };
}

/** A request of one span with an array of so many integers, in gzip, which is a few dozen kilobytes. */
export function integerBomb(count: number): Buffer {
  const varint = (n: number): number[] => (n < 128 ? [n] : [(n % 128) + 128, ...varint(Math.floor(n / 128))]);
  const values = Buffer.alloc(count * 4, Buffer.from([10, 2, 24, 1]));
  // The fields' numbers from the inside out: the array, the value, the attribute, the span, its scope and its resource.
  const wrap = (inner: Buffer, field: number) =>
    Buffer.concat([Buffer.from([field * 8 + 2, ...varint(inner.length)]), inner]);
  return gzipSync([5, 2, 9, 2, 2, 1].reduce(wrap, values));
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
