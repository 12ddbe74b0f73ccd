import type { WordChange } from "../result.ts";
import type { Token } from "./tokens.ts";

interface Edit {
  value: Token[];
  added: boolean;
  removed: boolean;
}

/** In characters: of unchanged text beside a change, and of one change. */
const CONTEXT = 50;
const LONGEST = 600;
const MOST_PIECES = 40;

/** Edits as a reader wants them: whole phrases, with a little of the text around each. */
export function wordChanges(edits: readonly Edit[]): WordChange[] {
  const pieces: WordChange[] = [];
  let [removed, added] = ["", ""];
  function flush(): void {
    if (removed) pieces.push({ change: "removed", text: shortened(removed, LONGEST, 0) });
    if (added) pieces.push({ change: "added", text: shortened(added, LONGEST, 0) });
    [removed, added] = ["", ""];
  }
  for (const [at, edit] of edits.entries()) {
    const text = edit.value.map((token) => token.text).join("");
    const [isFirst, isLast] = [at === 0, at === edits.length - 1];
    // A space between two changed words belongs to the change.
    const joins = !edit.added && !edit.removed && text.trim() === "" && !isFirst && !isLast;
    if (edit.removed || joins) removed += text;
    if (edit.added || joins) added += text;
    if (edit.added || edit.removed || joins) continue;
    flush();
    pieces.push({ change: "same", text: shortened(text, isFirst ? 0 : CONTEXT, isLast ? 0 : CONTEXT) });
  }
  flush();
  return pieces.length > MOST_PIECES
    ? [...pieces.slice(0, MOST_PIECES), { change: "same", text: "…" }]
    : pieces;
}

/** Keeps about so many characters of a text's start and end, and cuts between words. */
function shortened(text: string, start: number, end: number): string {
  if (text.length <= start + end + CONTEXT / 2) return text;
  const head = text.slice(0, start).replace(/(?<=\s)\S{1,20}$/, "");
  const tail = text.slice(text.length - end).replace(/^\S{1,20}(?=\s)/, "");
  return `${head}…${tail}`;
}
