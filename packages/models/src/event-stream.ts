import { isObject, type Json, parseJson } from "@spanreel/trace";
import { EventSourceParserStream } from "eventsource-parser/stream";
import { BrokenOff, Refusal } from "./refusal.ts";

/** A reply's JSON, whether it came whole or as events for `fold` to put together. */
export async function readBody(
  response: Response,
  fold: (events: AsyncIterable<Json>) => Promise<unknown>,
): Promise<unknown> {
  const streamed = response.headers.get("content-type")?.includes("text/event-stream");
  return streamed && response.body ? fold(eventsOf(response.body)) : parse(await response.text());
}

async function* eventsOf(body: ReadableStream<Uint8Array>): AsyncIterable<Json> {
  const events = body
    .pipeThrough(new TextDecoderStream() as TransformStream<Uint8Array, string>)
    .pipeThrough(new EventSourceParserStream());
  try {
    for await (const { data } of events) {
      if (data === "[DONE]") yield { done: true };
      else if (data) yield parse(data);
    }
  } catch (error) {
    // This is how `fetch` reports a connection that was reset.
    throw error instanceof TypeError ? new BrokenOff() : error;
  }
}

function parse(text: string): Json {
  const json = parseJson(text);
  if (isObject(json) && json.error) throw new Refusal(null, json);
  return json;
}
