import { hash } from "node:crypto";
import { composed, type Run } from "@spanreel/trace";
import { Masks } from "../masks/masks.ts";
import { VOLATILE_SOURCES } from "../masks/tokens.ts";
import type { WordChange } from "../result.ts";

/** Only so much of a prompt is read, so that one which holds a whole document costs little. */
const MOST_CHARACTERS = 100_000;

/**
 * A replay has two texts, and knows an id by its twin. Here one text must be masked alone, so more goes by its look:
 * an id is a long word that mixes digits and letters, or any word with a digit that is labelled as an id.
 */
const VOLATILE = new RegExp(
  `\\b(?:${[
    `${VOLATILE_SOURCES.date}(?<date>)`,
    `${VOLATILE_SOURCES.time}(?<time>)`,
    `(?:${VOLATILE_SOURCES.UUID}|[12]\\d{9}(?:\\d{3})?\\b|(?:[A-Za-z]{1,12}[_-])?(?=[A-Za-z]{0,40}\\d)(?=\\d{0,40}[A-Za-z])[A-Za-z\\d]{8,}\\b)(?<id>)`,
    "[\\w.+-]{1,64}@[\\w-]{1,63}(?:\\.[\\w-]{1,63}){1,5}(?<email>)",
  ].join("|")})`,
  "gu",
);
const LABELLED_ID = /((?:\b|_)(?:id|ID|Id)|[a-z]Id)(\W{1,4}| is )[\w-]{0,40}\d[\w-]*/g;
/** A line that says whom the agent is talking to, or where it is running. */
const LABELLED_FACT =
  /^(\W{0,4}(?:(?:current )?(?:user|customer)(?:'s)?(?:[ _]?name)?|working directory|cwd|current branch)\W{0,2}: ?)\S.{0,80}$/i;
/** What was retrieved or recalled for one run. The tag must open a line, or it is only being spoken of. */
const BLOCK_START = /^\s*<(env|context|documents|memory|memories|search_results|user_info)>/;
/** What Spanreel's own runtime adds to the prompt for one task. */
const RUNTIME_RULE =
  /^(?:This task is read-only\.$|The scope of this task is |This task covers \d+ items\. )/;
/** Most lines of a prompt hold nothing that the patterns above could match, and this finds that out far faster. */
const MAY_VARY = /[\d@:]|day/;

/** The system prompt of the agent's first call that has one, with all that changes from run to run masked. */
export function promptOf(run: Run): string | null {
  const system = systemOf(run);
  return system === null ? null : masked(system);
}

/** Most runs of an agent have the very same text, and to compare texts is far quicker than to hash one. */
const lately: { system: string; id: string }[] = [];
const MOST_REMEMBERED = 20;

/** Eight hex digits, the same for prompts that differ only in what is masked. */
export function promptIdOf(run: Run): string | null {
  const system = systemOf(run);
  if (system === null) return null;
  const known = lately.find((earlier) => earlier.system === system);
  if (known) return known.id;
  const id = hash("sha256", masked(system)).slice(0, 8);
  if (lately.push({ system, id }) > MOST_REMEMBERED) lately.shift();
  return id;
}

/** The words that differ between two prompts, as `promptOf` gives them. */
export function promptChanges(before: string, after: string): WordChange[] {
  return new Masks().compare(before, after) ?? [];
}

function systemOf({ steps }: Run): string | null {
  for (const step of steps)
    if (step.type === "model" && !step.subAgent && step.system) return step.system.slice(0, MOST_CHARACTERS);
  return null;
}

export function masked(text: string): string {
  const lines = composed(text)
    .split(/\r?\n/)
    .filter((line) => !RUNTIME_RULE.test(line));
  return withoutBlocks(lines).map(maskedLine).join("\n").trim();
}

/** A block that never closes is part of the prompt. */
function withoutBlocks(lines: string[]): string[] {
  const kept: string[] = [];
  let open: { tag: string; at: number } | undefined;
  for (const [at, line] of lines.entries()) {
    const tag = open?.tag ?? BLOCK_START.exec(line)?.[1];
    const end = tag ? line.indexOf(`</${tag}>`) : -1;
    if (!tag) kept.push(line);
    else if (end >= 0) kept.push(`‹${tag}›${line.slice(end + `</${tag}>`.length)}`);
    open = tag && end < 0 ? (open ?? { tag, at }) : undefined;
  }
  return open ? [...kept, ...lines.slice(open.at)] : kept;
}

function maskedLine(line: string): string {
  if (!MAY_VARY.test(line)) return line.trimEnd();
  return line
    .trimEnd()
    .replace(LABELLED_FACT, "$1‹value›")
    .replace(VOLATILE, (...match) => {
      const groups: Record<string, string | undefined> = match.at(-1);
      return `‹${Object.keys(groups).find((kind) => groups[kind] !== undefined)}›`;
    })
    .replace(LABELLED_ID, "$1$2‹id›");
}
