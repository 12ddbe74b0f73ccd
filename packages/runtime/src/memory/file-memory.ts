import { appendFile, mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { tryParseJson } from "@spanreel/trace";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { warn } from "../warn.ts";
import { cosine, type Embed } from "./embedding.ts";
import { FollowedFile, type LineReader } from "./followed-file.ts";
import type { Lesson, Memory } from "./memory.ts";
import { cuesOf, lexicalSimilarityTo, type Remembered, rank } from "./ranking.ts";

export interface FileMemoryOptions {
  /** How many lessons are recalled at once. Default 3. */
  limit?: number;
  /** Compares by meaning, in place of shared words. `localEmbedding()` gives one. */
  embed?: Embed;
}

/** Only the latest lessons are ranked. The file keeps them all. */
const MAX_RANKED = 2000;

const lineSchema = z.object({
  version: z.literal(1),
  task: z.string(),
  call: z.string(),
  error: z.string(),
  fix: z.string().nullable(),
  at: z.iso.datetime(),
});

/** A memory in a JSON Lines file. Runs only append to it, so several processes can share one. */
export function fileMemory(path: string, { limit = 3, embed }: FileMemoryOptions = {}): Memory {
  const file = new FollowedFile(path, () => new Lessons(path));
  // A lesson has two cues, and the rest is room for those that are being replaced.
  const vectors = new LRUCache<string, number[]>({ max: 3 * MAX_RANKED });

  async function similarityTo(query: string, lessons: readonly Lesson[]): Promise<(cue: string) => number> {
    if (!embed) return lexicalSimilarityTo(query);
    const unknown = [...new Set(lessons.flatMap(cuesOf))].filter((cue) => !vectors.get(cue));
    const [asked, ...made] = await embed([query, ...unknown]);
    for (const [at, cue] of unknown.entries()) vectors.set(cue, made[at]);
    return (cue) => cosine(asked, vectors.get(cue));
  }

  return {
    async recall(query): Promise<Lesson[]> {
      const lessons = (await file.current()).latest;
      return lessons.length > 0
        ? rank(lessons, await similarityTo(query, lessons), Date.now())
            .slice(0, limit)
            .map((lesson) => ({ ...lesson }))
        : [];
    },
    async remember(lessons): Promise<void> {
      const at = new Date().toISOString();
      await mkdir(dirname(path), { recursive: true });
      // The line break comes first, since an editor or a crash may have left the last line open.
      await appendFile(
        path,
        lessons.map((lesson) => `\n${JSON.stringify({ version: 1, ...lesson, at })}`).join(""),
      );
    },
  };
}

/** The lessons of a file, oldest first. Those with the same call and error are one. */
class Lessons implements LineReader {
  readonly #path: string;
  readonly #all = new Map<string, Remembered>();
  #latest: Remembered[] | undefined;

  constructor(path: string) {
    this.#path = path;
  }

  get latest(): Remembered[] {
    this.#latest ??= [...this.#all.values()].slice(-MAX_RANKED);
    return this.#latest;
  }

  read(line: string, number: number): boolean {
    if (line.trim() === "") return true;
    const { data } = lineSchema.safeParse(tryParseJson(line));
    if (!data) {
      warn(`${this.#path}:${number} is not a lesson of version 1, and is passed over.`);
      return false;
    }
    const key = `${data.call}\n${data.error}`;
    const earlier = this.#all.get(key);
    this.#all.delete(key);
    this.#all.set(key, { ...data, fix: data.fix ?? earlier?.fix ?? null, times: (earlier?.times ?? 0) + 1 });
    this.#latest = undefined;
    return true;
  }
}
