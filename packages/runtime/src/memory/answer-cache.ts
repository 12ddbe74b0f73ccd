import { parseGiven, type Step, stringifyJson } from "@spanreel/trace";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { cosine, type Embed } from "./embedding.ts";
import { gistOf } from "./gist.ts";

export interface AnswerCacheOptions {
  /** A second check: two questions with the same gist must also be alike by this embedding. */
  embed?: Embed;
  /** The least cosine similarity of two questions. Default 0.7, which was chosen for `localEmbedding()`. */
  threshold?: number;
  /** How long an answer is kept. Default: an hour. */
  keepSeconds?: number;
  /** For this long, an answer's reads are taken from the cache too. After it they run again. Default 0. */
  trustReadsSeconds?: number;
}

/** A run that only read, and went well. */
export interface Answered {
  traceId: string;
  question: string;
  /** Its model's replies and their calls' results. */
  steps: Step[];
}

export interface Hit extends Answered {
  trustsReads: boolean;
}

/** `asker` stands for all but the question that an answer depends on: the user, the agent and its model. */
export interface AnswerCache {
  find(asker: string, question: string): Promise<Hit | undefined>;
  keep(asker: string, answered: Answered): void;
  forget(asker: string, question: string): void;
  /** Something was written, so no read that is kept can be trusted any longer. */
  distrustReads(): void;
  clear(): void;
}

export const DEFAULT_THRESHOLD = 0.7;
const MAX_CHARACTERS = 32_000_000;

const optionsSchema = z.strictObject({
  embed: z.function().optional(),
  threshold: z.number().min(0).max(1).default(DEFAULT_THRESHOLD),
  keepSeconds: z.int().positive().default(3600),
  trustReadsSeconds: z.number().min(0).default(0),
});

/** Keeps answers in this process, for questions that mean the same as an earlier one. */
export function answerCache(options: AnswerCacheOptions = {}): AnswerCache {
  const { threshold, keepSeconds, trustReadsSeconds } = parseGiven(
    optionsSchema,
    options,
    "The answer cache cannot be made:",
  );
  const entries = new LRUCache<string, Answered>({
    maxSize: MAX_CHARACTERS,
    sizeCalculation: (answered, key): number => key.length + stringifyJson(answered).length,
  });
  const keyOf = (asker: string, question: string): string => `${asker}\n${gistOf(question)}`;
  let lastWriteAt = -Infinity;

  async function isAlike(a: string, b: string): Promise<boolean> {
    return a === b || !options.embed || cosine(...(await options.embed([a, b]))) >= threshold;
  }

  return {
    async find(asker, question): Promise<Hit | undefined> {
      const found = entries.get(keyOf(asker, question));
      if (!found) return undefined;
      const askedAt = found.steps[0]?.startedAt ?? 0;
      const age = (Date.now() - askedAt) / 1000;
      if (age >= keepSeconds || !(await isAlike(question, found.question))) return undefined;
      return { ...found, trustsReads: Math.max(age, 0) < trustReadsSeconds && askedAt > lastWriteAt };
    },
    keep: (asker, answered) => void entries.set(keyOf(asker, answered.question), answered),
    forget: (asker, question) => void entries.delete(keyOf(asker, question)),
    distrustReads(): void {
      lastWriteAt = Date.now();
    },
    clear: () => entries.clear(),
  };
}
