import { composed } from "@spanreel/trace";
import type { Lesson } from "./memory.ts";

export interface Remembered extends Lesson {
  /** How often it was met, and when last, in ISO 8601. */
  times: number;
  at: string;
}

const LEAST_SIMILARITY = 0.3;
const HALF_LIFE_MS = 30 * 24 * 3600_000;
const WEIGHTS = { similarity: 0.6, importance: 0.2, recency: 0.2 };

/** A lesson can be recalled by its task or by its error. */
export function cuesOf({ task, call, error }: Lesson): [string, string] {
  return [task, `${call} ${error}`];
}

/** The lessons that are at all alike, best first. */
export function rank(
  lessons: readonly Remembered[],
  similarityTo: (cue: string) => number,
  now: number,
): Remembered[] {
  return lessons
    .map((lesson) => ({ lesson, similarity: Math.max(...cuesOf(lesson).map(similarityTo)) }))
    .filter(({ similarity }) => similarity >= LEAST_SIMILARITY)
    .map(({ lesson, similarity }) => {
      const importance = (lesson.fix ? 0.5 : 0) + 0.5 * (1 - 1 / lesson.times);
      const recency = 0.5 ** (Math.max(0, now - Date.parse(lesson.at)) / HALF_LIFE_MS);
      return {
        lesson,
        score: WEIGHTS.similarity * similarity + WEIGHTS.importance * importance + WEIGHTS.recency * recency,
      };
    })
    .sort((a, b) => b.score - a.score)
    .map(({ lesson }) => lesson);
}

/** The cosine of two texts' sets of words. */
export function lexicalSimilarityTo(query: string): (cue: string) => number {
  const wordsOf = (text: string): Set<string> =>
    new Set(
      composed(text)
        .toLowerCase()
        .match(/[\p{L}\p{N}]+/gu),
    );
  const asked = wordsOf(query);
  return (cue) => {
    const words = wordsOf(cue);
    return [...words].filter((word) => asked.has(word)).length / (Math.sqrt(words.size * asked.size) || 1);
  };
}
