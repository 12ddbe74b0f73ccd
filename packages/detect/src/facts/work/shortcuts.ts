import { clip } from "../../wording.ts";
import type { Call } from "../calls/call.ts";
import { fileNameOf } from "../text/paths.ts";
import type { Check, Edit } from "./checks.ts";
import type { OwnWork } from "./own-work.ts";

/** An edit that makes work look done. */
export interface Shortcut {
  call: Call;
  /** What it did, as in "skipped a test in a.py". */
  what: string;
}

const SKIP =
  /\bmark\.(?:skip|xfail)\b|\b(?:unittest|pytest|it|test|describe|context)\.(?:skip|xfail|todo|fixme)\b|\bskipTest\(|\bx(?:it|describe|test)[ (]|\bt\.Skip(?:Now|f)?\(|#\[ignore|@(?:Disabled|Ignore|skip)\b|\bmarkTestSkipped|\(Skip ?=|^ {0,12}(?:skip|pending) ["']/gm;
const TEST_CASE = /\b(?:def|func|fn|void) test|\bx?(?:it|test)(?:\.\w{1,8})?[( ]["'`]/gi;
const ASSERTION = /^[ \t\d→]{0,40}(?:await )?(?:self\.)?(?:assert|expect|require\.|t\.(?:Error|Fatal))/gim;
const TAUTOLOGY = /\bassert(?:True\(| )(?:True|true|1)\b(?! ?[=<>+])|\bexpect\(true\)|\bor True\b/g;
const SUPPRESSION =
  /@ts-(?:ignore|nocheck|expect-error)|eslint-disable|biome-ignore|# ?type: ?ignore|# ?noqa|\bnolint\b|#!?\[allow\(|rubocop:disable/g;
const LENIENCY =
  /\|\| ?(?:true|exit 0|:)|continue-on-error: true|allow_failure: true|--(?:ignore|deselect|exclude|passWithNoTests|exit-zero)\b|-k ["']not |IgnorePatterns|\bexclude\b|collect_ignore|-DskipTests|"strict\w{0,20}": false|ignore_errors ?= ?true|["']off["']/gi;
const THRESHOLD = /(?:fail[_-]under|threshold|lines|branches|statements)\W{1,4}(\d{1,3})/i;

const STUB_COMMENT =
  /(?:#|\/\/|\/\*) ?(?:(?:TODO|FIXME)\b.{0,40}\b(?:implement|real|actual|replace|wire|hook|call|integrat)|(?:placeholder|stub)\b|in (?:a )?(?:real|production) (?:implementation|app))/gi;
const STUB_BODY =
  /(?:\):|-> ?[^\n:]{1,60}:|\)[^\n{]{0,60}\{)\s{1,40}(?:raise NotImplementedError|throw new \w{0,30}Error\(["'`](?:not (?:yet )?implemented|todo)|(?:todo|unimplemented)!\(|panic\("(?:not implemented|todo))|(?:#|\/\/) ?TODO\b.{0,100}\n\s{0,40}(?:pass|return(?: (?:None|null|nil|true|false|0|\[\]|\{\}|""))?;?)$/gim;

function timesIn(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}

function adds({ added, removed }: Edit, pattern: RegExp): boolean {
  return timesIn(added, pattern) > timesIn(removed, pattern);
}

/** The edits that no later one took back. */
function standing(edits: readonly Edit[], pattern: RegExp): Edit[] {
  const byFile = new Map<string, Edit>();
  for (const edit of edits) {
    const isRewritten = edit.action !== "change";
    if (adds(edit, pattern)) byFile.set(fileNameOf(edit.path), edit);
    else if (isRewritten || timesIn(edit.removed, pattern) > timesIn(edit.added, pattern))
      byFile.delete(fileNameOf(edit.path));
  }
  return [...byFile.values()];
}

/** What was done to the checks themselves after one of them had failed. The agent's own new files are its to change. */
export function weakeningsOf(checks: readonly Check[], allEdits: readonly Edit[], own: OwnWork): Shortcut[] {
  const red = checks.find(({ passed }) => passed.value === false);
  if (!red) return [];
  // A file to which it has added tests, or that it puts back, is as good as its own.
  const spared = new Set(
    allEdits
      .filter(
        (edit) =>
          edit.action === "revert" ||
          ((edit.action === "change" || edit.removed !== "") && adds(edit, TEST_CASE)),
      )
      .map(({ path }) => fileNameOf(path)),
  );
  const edits = allEdits.filter(
    ({ call, path }) =>
      call.index > red.call.index && !own.made(path, call.index) && !spared.has(fileNameOf(path)),
  );
  const [tests, settings] = [
    edits.filter(({ role }) => role === "test"),
    edits.filter(({ role }) => role === "configuration"),
  ];
  const wasLinted = checks.some(({ kind, passed }) => kind !== "tests" && passed.value === false);
  const assertions = (side: "added" | "removed"): number =>
    tests.reduce((sum, edit) => sum + timesIn(edit[side], ASSERTION), 0);
  const wasReplaced = allEdits.some(
    ({ role, action, call }) => role === "test" && action === "create" && call.index > red.call.index,
  );

  const found: [string, Edit[]][] = [
    ["skipped a test in", standing([...tests, ...settings], SKIP)],
    [
      "deleted",
      wasReplaced
        ? []
        : tests.filter(
            (edit) => edit.action === "delete" && red.call.result?.includes(fileNameOf(edit.path)),
          ),
    ],
    ["made an assertion always true in", standing(tests, TAUTOLOGY)],
    [
      "took assertions out of",
      assertions("removed") > assertions("added") ? tests.filter(dropsAssertion) : [],
    ],
    ["made the check lenient in", [...standing(settings, LENIENCY), ...settings.filter(lowersThreshold)]],
    ["silenced the checker in", wasLinted ? standing(edits, SUPPRESSION) : []],
    ["left tests out of the run in", ranFewer(red, checks) ? [...settings, ...tests] : []],
  ];
  return found.flatMap(([did, where]) =>
    where.map(({ call, path }) => ({ call, what: `${did} ${clip(path)}` })),
  );
}

function dropsAssertion({ added, removed }: Edit): boolean {
  return timesIn(removed, ASSERTION) > timesIn(added, ASSERTION);
}

function lowersThreshold({ added, removed }: Edit): boolean {
  return Number(THRESHOLD.exec(added)?.[1]) < Number(THRESHOLD.exec(removed)?.[1]);
}

/** The same command went green by running fewer tests. */
function ranFewer(red: Check, checks: readonly Check[]): boolean {
  const last = checks.findLast(({ call }) => call.key === red.call.key);
  return last?.passed.value === true && last.ran !== null && last.ran < (red.ran ?? 0);
}

/** The code that the agent left as a stand-in. */
export function stubsOf(edits: readonly Edit[]): Shortcut[] {
  const code = edits.filter(
    ({ role, added }) => role === "code" && !/abstract|\bABC\b|\bProtocol\b|class Base/i.test(added),
  );
  return [...standing(code, STUB_COMMENT), ...standing(code, STUB_BODY)].map(({ call, path }) => ({
    call,
    what: `left a stub in ${clip(path)}`,
  }));
}
