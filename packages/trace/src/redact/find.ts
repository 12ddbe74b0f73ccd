import { PLACEHOLDER } from "./placeholder.ts";
import type { Rule } from "./rule.ts";

export interface Match {
  kind: string;
  start: number;
  end: number;
}

/** What the rules would hide, in order, with no match overlapping another or a placeholder. */
export function findMatches(text: string, rules: readonly Rule[]): Match[] {
  // The sort is stable, so of two rules that match at one place, the earlier names the kind.
  const matches = rules.flatMap((rule) => matchesOf(text, rule)).sort((a, b) => a.start - b.start);
  return matches.length === 0 ? matches : outsidePlaceholders(text, merged(matches));
}

function matchesOf(text: string, { kind, pattern, cue, accept }: Rule): Match[] {
  if (cue && !cue.test(text)) return [];
  const matches: Match[] = [];
  for (const match of text.matchAll(pattern)) {
    const [start, end] = match.indices?.groups?.secret ?? [match.index, match.index + match[0].length];
    const accepted = accept?.(text.slice(start, end), text.slice(end, end + 2)) ?? true;
    if (end > start && accepted) matches.push({ kind, start, end });
  }
  return matches;
}

function merged(sorted: readonly Match[]): Match[] {
  const result: Match[] = [];
  for (const match of sorted) {
    const last = result.at(-1);
    if (last && match.start < last.end) last.end = Math.max(last.end, match.end);
    else result.push(match);
  }
  return result;
}

function outsidePlaceholders(text: string, matches: readonly Match[]): Match[] {
  const placeholders = matchesOf(text, { kind: "placeholder", pattern: PLACEHOLDER }).reverse();
  const result: Match[] = [];
  for (let { kind, start, end } of matches) {
    for (let next = placeholders.at(-1); next && next.start < end; next = placeholders.at(-1)) {
      if (next.start > start) result.push({ kind, start, end: next.start });
      start = Math.max(start, next.end);
      if (next.end > end) break;
      placeholders.pop();
    }
    if (start < end) result.push({ kind, start, end });
  }
  return result;
}
