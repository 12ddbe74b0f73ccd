import { appendFile, mkdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { tryParseJson } from "@spanreel/trace";
import { z } from "zod";
import { warn } from "../warn.ts";
import type { Lesson, Memory } from "./memory.ts";
import { cosine, cuesOf, type Embed, lexicalSimilarityTo, type Remembered, rank } from "./ranking.ts";

export interface FileMemoryOptions {
  /** How many lessons are recalled at once. Default 3. */
  limit?: number;
  /** Compares by meaning, in place of shared words. */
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
  const vectors = new Map<string, number[] | undefined>();

  async function similarityTo(query: string, lessons: readonly Lesson[]): Promise<(cue: string) => number> {
    if (!embed) return lexicalSimilarityTo(query);
    const unknown = [...new Set(lessons.flatMap(cuesOf))].filter((cue) => !vectors.has(cue));
    const [asked, ...made] = await embed([query, ...unknown]);
    for (const [at, cue] of unknown.entries()) vectors.set(cue, made[at]);
    return (cue) => cosine(asked, vectors.get(cue));
  }

  return {
    async recall(query): Promise<Lesson[]> {
      const lessons = await readLessons(path);
      return lessons.length > 0
        ? rank(lessons, await similarityTo(query, lessons), Date.now()).slice(0, limit)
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

async function readLessons(path: string): Promise<Remembered[]> {
  const bytes = await readFile(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT") throw error;
  });
  const lessons = new Map<string, Remembered>();
  for (const [index, line] of new TextDecoder()
    .decode(bytes ?? undefined)
    .split("\n")
    .entries()) {
    if (line.trim() === "") continue;
    const { data } = lineSchema.safeParse(tryParseJson(line));
    if (!data) {
      warn(`${path}:${index + 1} is not a lesson of version 1, and is passed over.`);
      continue;
    }
    const key = `${data.call}\n${data.error}`;
    const earlier = lessons.get(key);
    lessons.delete(key);
    lessons.set(key, { ...data, fix: data.fix ?? earlier?.fix ?? null, times: (earlier?.times ?? 0) + 1 });
  }
  return [...lessons.values()].slice(-MAX_RANKED);
}
