import type { JsonObject, Message, ToolDefinition, Usage } from "@spanreel/trace";

/** Anything that answers a conversation: a hosted model, a local one, a script or a recording. */
export interface Model {
  readonly provider: string;
  readonly id: string;
  complete(request: ModelRequest): Promise<ModelReply>;
}

export interface ModelRequest {
  system: string | null;
  messages: readonly Turn[];
  tools: readonly ToolDefinition[];
  /** A JSON Schema that the reply's text is to follow. */
  outputSchema?: JsonObject;
  signal?: AbortSignal;
  /** Hears the reply as it is written. A model that cannot stream never calls it. */
  onDelta?: (delta: Delta) => void;
  /** The request as another program wrote it. A client of that provider forwards this, so that no option is lost. */
  native?: NativeRequest;
}

export interface NativeRequest {
  provider: string;
  body: JsonObject;
  headers: Record<string, string>;
  /** Below `/v1`, with its query. By default, that of Messages or of Chat Completions. */
  path?: string;
  /** The body as it was sent, which goes on as it is unless the client has something to change. */
  bytes?: Uint8Array;
  /** Takes the response as soon as it starts, a refusal too. Retrying is then left to whoever asked. */
  onResponse?: (response: Response) => void;
}

export interface Turn extends Message {
  /** The reply in its provider's own form, for parts that must go back untouched, such as signed thinking. */
  native?: { provider: string; content: unknown };
}

export interface Delta {
  type: "text" | "reasoning";
  text: string;
}

export interface ModelReply {
  message: Turn;
  stop: StopCause;
  /** As the provider put it. */
  stopReason: string | null;
  /** The one of the request's stop sequences that ended it. */
  stopSequence?: string;
  usage: Usage | null;
  /** The model that answered, which an alias may hide. */
  model: string;
  /** For a native request that was forwarded, the provider's response, unread, and the id that it gave the reply. */
  relayed?: { response: Response; id: string | undefined };
}

/** Why a reply ended, in terms of what the loop has to do next. */
export type StopCause =
  /** The reply is whole: run its calls or, if it has none, take it as the answer. */
  | "done"
  /** Send the reply back, and the model goes on. */
  | "paused"
  /** The output limit cut it off. */
  | "truncated"
  | "context-full"
  | "refused"
  /** Discard it and run none of its calls. */
  | "invalid";

export function userTurn(content: string): Turn {
  return { role: "user", parts: [{ type: "text", content }] };
}
