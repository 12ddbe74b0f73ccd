export type SpanAttributes = Record<string, string | number | boolean | string[] | undefined>;

export interface SpanEnd {
  at: number;
  attributes: SpanAttributes;
  /** The status message, if it failed. */
  error: string | null;
}

export interface OpenSpan {
  readonly traceId: string;
  readonly spanId: string;
  child(name: string, at: number): OpenSpan;
  /** Runs some work so that the spans which it makes through OpenTelemetry go under this one. */
  within<T>(work: () => T): T;
  end(end: SpanEnd): void;
}

/** Where a run's spans go, and where their ids come from. */
export interface Tracer {
  start(name: string, at: number): OpenSpan;
}
