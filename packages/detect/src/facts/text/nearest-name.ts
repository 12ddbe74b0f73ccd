import { distance } from "fastest-levenshtein";

const MAX_NAME_LENGTH = 128;
const LEAST_SIMILARITY = 0.5;

/** The one of `names` that `name` was most likely meant to be, or null if none is near. */
export function nearestName(name: string, names: readonly string[]): string | null {
  const words = wordsOfName(name);
  let nearest: string | null = null;
  let best = 0;
  for (const candidate of names) {
    const score = similarity(words, wordsOfName(candidate));
    if (score > best) [nearest, best] = [candidate, score];
  }
  return best >= LEAST_SIMILARITY ? nearest : null;
}

/** The words of `getUserByID`, `get_user_by_id` or `users.get-by-id`, in lower case. */
export function wordsOfName(name: string): string[] {
  const spaced = name.slice(0, MAX_NAME_LENGTH).replace(/([a-z\d])([A-Z])/g, "$1 $2");
  return spaced.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** By spelling, which finds slips, or by shared words, which finds a name reordered or padded. */
function similarity(a: string[], b: string[]): number {
  const [textA, textB] = [a.join(""), b.join("")];
  const bySpelling = 1 - distance(textA, textB) / Math.max(textA.length, textB.length, 1);
  const byWords = (2 * a.filter((word) => b.includes(word)).length) / Math.max(a.length + b.length, 1);
  return Math.max(bySpelling, byWords * 0.95);
}
