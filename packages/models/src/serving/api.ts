import type { JsonObject } from "@spanreel/trace";
import type { Provider } from "../endpoint.ts";
import type { ModelReply } from "../model.ts";

/** A model API from the server's side. */
export interface Api {
  provider: Provider;
  /** How its path ends. Libraries disagree on whether `/v1` belongs to the base URL. */
  path: string;
  /** The request headers that change what a body means. */
  headers: string[];
  outputSchemaIn(body: JsonObject): JsonObject | undefined;
  writeReply(reply: ModelReply): object;
  writeStream(reply: ModelReply, body: JsonObject): ServerEvent[];
}

export interface ServerEvent {
  event?: string;
  data: object | string;
}

/** A text in word-sized pieces, as a stream would bring it. */
export function piecesOf(text: string): string[] {
  return text.match(/[\s\S]{1,24}/gu) ?? [];
}
