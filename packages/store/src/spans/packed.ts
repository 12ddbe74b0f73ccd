// The stored form of spans. Databases hold it, so it can be added to but never changed.
// Users' keys are only ever values in it, so none can be mistaken for a tag.

/** Stands for the value that is stored in the trace's contents under this hash. */
export interface Reference {
  ref: string;
}

/** A JSON text with a list of messages in it: `head + items.join(glue) + tail`. */
export interface PackedList {
  /** Left out for a plain list: "[", "," and "]". */
  frame?: [head: PackedValue, glue: string, tail: PackedValue];
  /** Hashes of contents. */
  items: string[];
}

/** A text that holds base64 of an image or the like, which is stored apart so that it need not be read. */
export interface PackedPieces {
  pieces: (string | { blob: string; length: number })[];
}

/** Starts the hash of such a blob, and of no other content. */
export const BLOB_MARK = "~";

/** A plain number is an integer. */
export type PackedValue =
  | null
  | boolean
  | number
  | string
  | { int: string }
  | { double: string }
  | { bytes: string }
  | { map: PackedAttributes }
  | PackedValue[]
  | PackedList
  | PackedPieces
  | Reference;

/** A key that is a number is an index into `COMMON_KEYS`. */
export type PackedAttributes = [key: string | number, value: PackedValue][];

/** Starts a content that is a text as it was sent, where any other is JSON. Most messages need no escaping. */
export const VERBATIM = "'";

/** Spelt out, these would be a quarter of a span's row. New ones go at the end. */
export const COMMON_KEYS = [
  ...[
    "operation.name",
    "provider.name",
    "request.model",
    "tool.definitions",
    "input.messages",
    "output.messages",
  ],
  ...[
    "usage.input_tokens",
    "usage.output_tokens",
    "tool.name",
    "tool.call.id",
    "tool.call.arguments",
    "tool.call.result",
  ],
  ...["response.model", "response.finish_reasons", "system_instructions", "agent.name", "conversation.id"],
].map((key) => `gen_ai.${key}`);

export type PackedEvent = [name: string, time: string, attributes: PackedAttributes];

export type PackedSource = [
  resource: PackedAttributes,
  name: string,
  version: string,
  scope: PackedAttributes,
];

export type PackedSpan = [
  parentSpanId: string | null,
  name: string,
  kind: number,
  startTime: string,
  /** A number where that is exact, which is quicker to read. */
  duration: string | number,
  statusCode: number,
  statusMessage: string,
  attributes: PackedAttributes,
  sourceHash: string,
  /** Left out for the many spans that have none of them. */
  droppedAttributes?: number,
  events?: PackedEvent[],
  links?: [traceId: string, spanId: string, attributes: PackedAttributes][],
  hasRemoteParent?: true,
];
