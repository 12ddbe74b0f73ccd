import { attributeToJson } from "../attribute-json.ts";
import type { SpanreelKind } from "../attributes.ts";
import type { Json, JsonObject } from "../json.ts";
import type { Attributes, Span } from "../span.ts";
import type { ModelSettings } from "../step.ts";

export type SpanRole = "workflow" | "agent" | "model" | "tool" | SpanreelKind;

/** What a span says, in no dialect. Messages and tools are still in whatever shape they were sent. */
export interface SpanFacts {
  role?: SpanRole;
  agent?: string;
  agentVersion?: string;
  userId?: string;
  conversationId?: string;
  metadata?: JsonObject;
  scores?: JsonObject;

  model?: string;
  provider?: string;
  system?: Json;
  input?: Json;
  output?: Json;
  tools?: Json;
  settings?: ModelSettings;
  /** The one tool that the request told the model to call. */
  forcedTool?: string;
  stopReason?: string;
  responseId?: string;

  /** Token counts are NaN where what was sent is not a count. */
  inputTokens?: number;
  outputTokens?: number;
  cacheReadTokens?: number;
  cacheWriteTokens?: number;
  cacheWriteHourTokens?: number;
  reasoningTokens?: number;
  totalTokens?: number;
  /** The provider may have run tools during this call, and the instrumentation would not have recorded them. */
  omitsProviderTools?: boolean;
  /** This instrumentation is known to leave cached tokens out of its input count. */
  inputExcludesCache?: boolean;
  /** In US dollars, where the instrumentation knows more of the price than its token counts say. */
  costUsd?: number;

  tool?: string;
  callId?: string;
  arguments?: Json;
  result?: Json;
  /** The call failed though its span has no error status, and this is why. */
  failed?: boolean;
  error?: string;
  /** The agent that a call hands the conversation to. */
  handoff?: string;

  /** How to make this instrumentation record messages. */
  contentSetting?: string;
}

/** Gives null for a span that it does not recognise. */
export type Dialect = (span: Span) => SpanFacts | null;

export interface DescribedSpan {
  span: Span;
  facts: SpanFacts;
  children: readonly DescribedSpan[];
}

/** Corrects the facts of some siblings, given as they happened, by what their parent or the others say of them. */
export type Revision = (siblings: readonly DescribedSpan[], parent: DescribedSpan | null) => void;

/** For each fact, the first that is known. */
export function mergeFacts(...sources: (SpanFacts | null | undefined)[]): SpanFacts {
  const merged: Record<string, unknown> = {};
  for (const source of sources) {
    for (const key in source) {
      const value = source[key as keyof SpanFacts];
      if (value !== undefined) merged[key] ??= value;
    }
  }
  return merged;
}

/** The first of these attributes that has a value. */
export function jsonAt(attributes: Attributes, ...keys: string[]): Json | undefined {
  for (const key of keys) {
    const value = attributes[key];
    if (value !== undefined && value !== null) return attributeToJson(value);
  }
  return undefined;
}

export function textAt(attributes: Attributes, ...keys: string[]): string | undefined {
  for (const key of keys) {
    const text = asName(attributes[key]);
    if (text) return text;
  }
  return undefined;
}

export function countAt(attributes: Attributes, ...keys: string[]): number | undefined {
  return asCount(jsonAt(attributes, ...keys));
}

/** A name or an id, which some send as a number. */
export function asName(value: unknown): string | undefined {
  const isScalar = typeof value === "string" || typeof value === "number" || typeof value === "bigint";
  return (isScalar && String(value)) || undefined;
}

export function asCount(value: Json | undefined): number | undefined {
  if (value === undefined || value === null) return undefined;
  const count = typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value;
  return typeof count === "number" && Number.isSafeInteger(count) && count >= 0 ? count : Number.NaN;
}

export function asAmount(value: Json | undefined): number | undefined {
  return typeof value === "number" && value >= 0 && Number.isFinite(value) ? value : undefined;
}

/** The user and the conversation, which many frameworks have no place for but free-form metadata. */
export function fromMetadata(metadata: JsonObject | undefined): SpanFacts {
  if (!metadata) return {};
  const named = (pattern: RegExp): string | undefined =>
    asName(Object.entries(metadata).find(([key]) => pattern.test(key))?.[1]);
  return {
    metadata,
    userId: named(/^user[_.]?id$/i),
    conversationId: named(/^(?:conversation|session|thread|chat)[_.]?id$/i),
  };
}
