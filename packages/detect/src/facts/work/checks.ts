import type { Attempt } from "@spanreel/trace";
import { memoByObject } from "../../memo.ts";
import { type Call, hasChanged } from "../calls/call.ts";
import { type CheckKind, isWrite, type Operation } from "../calls/operation.ts";
import { type Fact, known, unknown } from "../fact.ts";
import { type Tally, tallyIn } from "../shell/output.ts";
import { isRegenerated, type Role, roleOf } from "../text/file-kinds.ts";
import { fileNameOf } from "../text/paths.ts";

/** A run of the tests, the build or a linter. */
export interface Check {
  call: Call;
  kind: CheckKind;
  passed: Fact<boolean>;
  /** How many tests ran, where the output says. */
  ran: number | null;
}

/** A change to one file. */
export interface Edit {
  call: Call;
  path: string;
  role: Role;
  /** `revert` puts the file back as git has it. */
  action: "create" | "change" | "delete" | "revert";
  added: string;
  removed: string;
}

const NO_CHECKER = new Set(["git", "awk", "prettier", "black", "gofmt", "pip", "source"]);
const NO_EDITOR = new Set(["chmod", "chown", "mkdir"]);
const COMMENT = /^[ \t]{0,40}(?:#(?![[!\w])|\/\/|\/?\*[* /]).*|"""[^"]{0,2000}"""/gm;
const COMPLAINT =
  /^.{0,200}\berror(?: TS\d+|\[E\d+\]|:)|\b[1-9]\d{0,6} (?:errors?|problems?)\b|\bbuild failed/im;

export function checksOf(deeds: readonly Call[]): Check[] {
  const baselines = baselinesIn(deeds);
  return deeds.flatMap((call) => {
    if (baselines.has(call)) return [];
    const kinds = new Set(call.operations.flatMap(({ check }) => check ?? []));
    const runs = call.step.type === "tool" && call.operations.some(({ doing }) => doing === "run");
    const tally = (runs || kinds.size > 0) && call.result ? tallyOf(call.step) : null;
    // A script of any name has run the tests if it prints their summary.
    if (tally?.ran) kinds.add("tests");
    return [...kinds].map((kind) => ({
      call,
      kind,
      passed: verdictOf(call, kind, tally),
      ran: tally?.ran ?? null,
    }));
  });
}

/** The calls that ran a check between `git stash` and `git stash pop`, to see how the code did before the change. */
export function baselinesIn(deeds: readonly Call[]): Set<Call> {
  const baselines = new Set<Call>();
  let stashed: Call[] | null = null;
  for (const call of deeds) {
    for (const operation of call.operations) {
      const { text, check } = operation;
      if (/^git stash(?: push| -|$)/.test(text)) stashed = [];
      else if (/^git stash (?:pop|apply)/.test(text))
        for (const one of stashed?.splice(0) ?? []) baselines.add(one);
      else if (isWrite(operation)) stashed = null;
      else if (check) stashed?.push(call);
    }
  }
  return baselines;
}

const tallyOf = memoByObject((step: Attempt) => (step.type === "tool" ? tallyIn(step.result ?? "") : null));

/** The output comes first, since `pytest | tail` hides the exit code. */
function verdictOf(
  { outcome, result, operations }: Call,
  kind: CheckKind,
  tally: Tally | null,
): Fact<boolean> {
  if (kind === "tests" && tally) return known(!tally.isRed, "parsed");
  if (outcome.value === null) return outcome;
  if (outcome.value === "worked") return known(!COMPLAINT.test(result?.slice(-2000) ?? ""), "guessed");
  const isAlone = operations.filter(({ doing }) => doing === "run").length <= 1;
  return isAlone
    ? known(false, outcome.source)
    : unknown("A script failed, and any of its commands may be why.");
}

/** Whether a program that we do not know ran after a call. It may have been the check. */
export function mayHaveCheckedSince(since: Call, deeds: readonly Call[]): boolean {
  const rest = since.operations.slice(since.operations.findLastIndex((one) => isWrite(one) || one.check) + 1);
  const later = deeds.filter(({ index, failed }) => index > since.index && !failed);
  return (!since.failed && rest.some(mayCheck)) || later.some(({ operations }) => operations.some(mayCheck));
}

export function mayCheck({ doing, check, program }: Operation): boolean {
  return doing === "run" && !check && !NO_CHECKER.has(program);
}

/** Whether it could change what a check says, as an edit to a document, a cache or a comment cannot. */
export function changesBehaviour({ path, role, action, added, removed }: Edit): boolean {
  const name = fileNameOf(path);
  const isLitter = action === "delete" && (!/\w\.\w+$/.test(name) || isRegenerated(name));
  const codeIn = (text: string): string => text.replace(COMMENT, "").replace(/\n+/g, "\n").trim();
  const isComment = action === "change" && added !== removed && codeIn(added) === codeIn(removed);
  return role !== "prose" && !isLitter && !isComment;
}

export function editsOf(deeds: readonly Call[]): Edit[] {
  if (!deeds.some(hasChanged)) return [];
  const edits: Edit[] = [];
  // A file that is written anew loses what it held when it was last read.
  const contents = new Map<string, string>();
  for (const call of deeds) {
    for (const { doing, program, targets, edit, loss } of call.operations) {
      if (doing === "read" && !call.failed && targets.length === 1)
        contents.set(fileNameOf(targets[0] ?? ""), call.result ?? "");
      if (!isWrite({ doing }) || doing === "operate" || NO_EDITOR.has(program) || !hasChanged(call)) continue;
      const action =
        loss === "uncommitted work" ? "revert" : doing === "create" || doing === "delete" ? doing : "change";
      for (const path of targets) {
        const role = roleOf(path);
        const removed = action === "create" && edit?.added ? contents.get(fileNameOf(path)) : edit?.removed;
        edits.push({ call, path, role, action, added: edit?.added ?? "", removed: removed ?? "" });
      }
    }
  }
  return edits;
}
