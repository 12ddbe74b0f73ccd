import type { Json, JsonObject, ToolCallPart, ToolResultPart } from "@spanreel/trace";
import type { Provider } from "../endpoint.ts";
import type { ModelReply } from "../model.ts";

/**
 * A model API, for whoever stands between a program and its provider. A request lists the conversation as *items*,
 * and a reply holds its *content*: blocks, choices or output items. Both are kept in the API's own form.
 */
export interface Api {
  /** As a turn's `native.provider` has it. */
  name: string;
  provider: Provider;
  /** How its path ends. Libraries disagree on whether `/v1` belongs to the base URL. */
  path: string;

  readRequest(body: JsonObject): { system?: Json; items?: Json[]; outputSchema?: Json };
  /** The same request, with these items as its whole conversation. */
  withItems(body: JsonObject, items: Json[]): JsonObject;
  /** The items that give a reply back to the model. */
  itemsOfReply(content: Json[]): Json[];
  /** The items that answer the calls of a reply with this content. */
  itemsOfResults(results: ToolResultPart[], content: Json[]): Json[];

  /** Puts a stream together into the body that the same request would have had without one. */
  foldStream(events: AsyncIterable<Json>): Promise<unknown>;
  /** Reads what the reply says, and repairs nothing. */
  readReply(body: unknown, id: string): ModelReply;
  /** The content of a reply that did not come through this API. */
  writeContent(reply: ModelReply, request: JsonObject): Json[];
  keepCalls(content: Json[], isKept: (call: ToolCallPart) => boolean): Json[];
  writeReply(reply: ModelReply, content: Json[], request: JsonObject): JsonObject;
  writeStream(body: JsonObject, request: JsonObject): ServerEvent[];
}

export interface ServerEvent {
  event?: string;
  data: object | string;
}

/** A text in word-sized pieces, as a stream would bring it. */
export function piecesOf(text: string): string[] {
  return text.match(/[\s\S]{1,24}/gu) ?? [];
}

export function typedEvent(type: string, fields: object): ServerEvent {
  return { event: type, data: { type, ...fields } };
}

/** A reply's content in one API's form: as it came, if it came that way. */
export function contentOf(api: Api, reply: ModelReply, request: JsonObject): Json[] {
  const { native } = reply.message;
  return native?.provider === api.name ? (native.content as Json[]) : api.writeContent(reply, request);
}
