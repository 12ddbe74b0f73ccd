// npx jiti bench/questions.ts [tuning|held-out]: how often the answer cache takes two questions for one.
// It needs `npm install --no-save @huggingface/transformers`. docs/memory.md has the method.
import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { DEFAULT_THRESHOLD } from "../packages/runtime/src/memory/answer-cache.ts";
import { cosine, localEmbedding } from "../packages/runtime/src/memory/embedding.ts";
import { gistOf } from "../packages/runtime/src/memory/gist.ts";

/** `differs` is empty where the two mean the same. */
type Pair = Record<"half" | "differs" | "first" | "second", string>;

const [half = "held-out"] = process.argv.slice(2);
const all: Pair[] = parse(readFileSync(new URL("fixtures/question-pairs.csv", import.meta.url)), {
  columns: true,
});
const embed = localEmbedding();
const pairs = await Promise.all(
  all
    .filter((pair) => pair.half === half)
    .map(async ({ differs, first, second }) => ({
      differs,
      shown: `${first} | ${second}`,
      similarity: cosine(...(await embed([first, second]))),
      hasSameGist: gistOf(first) === gistOf(second),
    })),
);
if (pairs.length === 0) throw new Error(`There is no half named ${half}. Use tuning or held-out.`);

function hitsOf(threshold: number, needsGist: boolean): string {
  const count = (isSame: boolean): string => {
    const among = pairs.filter(({ differs }) => !differs === isSame);
    const hits = among.filter((pair) => pair.similarity >= threshold && (pair.hasSameGist || !needsGist));
    return `${hits.length} of ${among.length}`;
  };
  return `${count(true)} right, ${count(false)} wrong`;
}

console.table(
  [0, 0.7, 0.8, 0.85, 0.9, 0.95, 0.99].map((threshold) => ({
    threshold,
    "embedding alone": hitsOf(threshold, false),
    "gist and embedding": hitsOf(threshold, true),
  })),
);
for (const { differs, shown, similarity, hasSameGist } of pairs) {
  const isHit = hasSameGist && similarity >= DEFAULT_THRESHOLD;
  if (isHit === Boolean(differs)) console.log(isHit ? "WRONG HIT" : "missed", similarity.toFixed(2), shown);
}
