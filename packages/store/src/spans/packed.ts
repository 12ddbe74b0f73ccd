// The stored form of spans. Databases hold it, so it can be added to but never changed.
// Users' keys are only ever values in it, so none can be mistaken for a tag.

/** Stands for the value that is stored in the trace's contents under this hash. */
export interface Reference {
  ref: string;
}

/** A JSON text with a list of messages in it: `head + items.join(glue) + tail`. */
export interface PackedList {
  head: PackedValue;
  /** Hashes of contents. */
  items: string[];
  glue: string;
  tail: PackedValue;
}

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
  | Reference;

export type PackedAttributes = [key: string, value: PackedValue][];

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
  duration: string,
  statusCode: number,
  statusMessage: string,
  attributes: PackedAttributes,
  droppedAttributes: number,
  events: PackedEvent[],
  links: [traceId: string, spanId: string, attributes: PackedAttributes][],
  source: Reference,
];
