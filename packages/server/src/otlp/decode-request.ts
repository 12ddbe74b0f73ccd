import { type Bundle, toBundles } from "@spanreel/store/spans/bundle";
import type { Batch, Span } from "@spanreel/trace";
import { decodeLogs, decodeTraces, type Encoding, type Rejected } from "@spanreel/trace/otlp";
import { createRedactor } from "@spanreel/trace/redact";
import { inflate } from "../bodies/compression.ts";
import { refuseTooManyItems } from "../bodies/item-limit.ts";
import type { Environment } from "../config.ts";

export const SIGNALS = ["traces", "logs"] as const;
export type Signal = (typeof SIGNALS)[number];

export interface EncodedRequest {
  signal: Signal;
  encoding: Encoding;
  compressed: boolean;
  body: Uint8Array;
  /** It comes from an exporter, and not from a file or a replay's upload. */
  isLive: boolean;
  maxBytes: number;
  redaction: Environment["SPANREEL_REDACT"];
}

export interface DecodedRequest {
  traces: Bundle[];
  /** The spans or log records that could be read. */
  count: number;
  rejected: Rejected | null;
}

/** All the work on a request that needs no database. Null if it inflates to more than `maxBytes`. */
export function decodeRequest(request: EncodedRequest): DecodedRequest | null {
  const { signal, encoding } = request;
  const body = request.compressed ? inflate(request.body, request.maxBytes) : request.body;
  if (!body) return null;
  refuseTooManyItems(body, encoding === "json" ? "json" : signal);
  const { rejected, ...batch } = (signal === "traces" ? decodeTraces : decodeLogs)(body, encoding);
  if (request.isLive) batch.spans = batch.spans.filter((span) => !isUnderReplay(span));
  const count = batch.spans.length + batch.logs.length;
  return { traces: toBundles(redact(batch, request.redaction)), count, rejected };
}

/** A program that is being replayed may have this server's address in its code, and its runs are not production's. */
function isUnderReplay({ source }: Span): boolean {
  return String(source.resource["spanreel.under_replay"]) === "true";
}

export function redact(batch: Batch, level: Environment["SPANREEL_REDACT"]): Batch {
  return level === "off" ? batch : createRedactor({ personalData: level === "personal" }).batch(batch);
}
