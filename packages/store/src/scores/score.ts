import type { Run } from "@spanreel/trace";
import { z } from "zod";
import { storable, toComposedKey } from "../text.ts";

/** A string is a category. */
export type ScoreValue = number | boolean | string;

export interface Score {
  value: ScoreValue;
  comment?: string | null;
  /** When it was given, in ISO 8601. Unknown for one that came in a trace. */
  createdAt?: string | null;
}

/** A run's scores as they are filtered and counted: a boolean is 1 or 0. */
export type ScoreValues = Record<string, number | string>;

/** A conversation's score is kept on its last run, under a name that starts with this. */
export const OF_CONVERSATION = "conversation.";

const text = (most: number): z.ZodType<string, string> =>
  z.string().trim().min(1).max(most).transform(storable);
const EXPECTED = "expected a number, a boolean, a category of up to 200 characters, or { value, comment }";
const value = z.union([z.number(), z.boolean(), text(200)], { error: EXPECTED });
const inFull = z.strictObject({
  value,
  comment: z.string().trim().max(10_000).transform(storable).nullish(),
  createdAt: z.iso.datetime({ offset: true }).nullish(),
});

export const scoresSchema = z.record(
  text(200 + OF_CONVERSATION.length),
  z.union([value.transform((given): Score => ({ value: given })), inFull], { error: EXPECTED }),
);

/** Past this many, a run's scores are kept and shown, but not filtered or counted. */
const MOST_INDEXED = 100;

/** Those that were posted for a run, over those that came in its trace. */
export function allScores(run: Run, posted: Record<string, Score> | null): Record<string, Score> {
  return {
    ...Object.fromEntries(Object.entries(run.scores).map(([name, value]) => [name, { value }])),
    ...posted,
  };
}

/** Null if there are none. */
export function valuesOf(scores: Record<string, Score>): ScoreValues | null {
  const entries = Object.entries(scores)
    .slice(0, MOST_INDEXED)
    .map(([name, { value }]) => [
      toComposedKey(name),
      typeof value === "string" ? toComposedKey(value) : Number(value),
    ]);
  return entries.length > 0 ? Object.fromEntries(entries) : null;
}

/** Those that a summary's `scores` can hold. */
export function numbersOf(scores: Record<string, Score>): Record<string, number> {
  return Object.fromEntries(
    Object.entries(scores).flatMap(([name, { value }]) =>
      typeof value === "string" ? [] : [[name, Number(value)]],
    ),
  );
}
