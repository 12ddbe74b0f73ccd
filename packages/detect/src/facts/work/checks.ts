import type { Attempt } from "@spanreel/trace";
import { memoByObject } from "../../memo.ts";
import { type Call, hasChanged } from "../calls/call.ts";
import { type CheckKind, isWrite, type Operation } from "../calls/operation.ts";
import { type Fact, known, unknown } from "../fact.ts";
import { type Tally, tallyIn } from "../shell/output.ts";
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
  role: "test" | "configuration" | "prose" | "code";
  /** `revert` puts the file back as git has it. */
  action: "create" | "change" | "delete" | "revert";
  added: string;
  removed: string;
}

const ROLES: [Edit["role"], RegExp][] = [
  [
    "configuration",
    /(?:^|\/)(?:makefile|justfile|package\.json|pyproject\.toml|setup\.cfg|conftest\.py|pom\.xml|build\.gradle\S{0,4}|\.gitlab-ci\.yml|(?:pytest|tox|mypy)\.ini|\.?(?:tsconfig|eslint|biome|ruff|flake8|coveragerc|mocharc|rspec|phpunit|(?:jest|vitest|playwright)\.config)[\w.-]{0,30})$|\.github\/workflows\/|(?:^|\/)(?:run_?)?(?:tests?|ci|check)\.sh$/i,
  ],
  [
    "test",
    /(?:^|\/)(?:tests?|specs?|__tests__)(?:\/|$)|(?:^|\/)test_|[._-](?:test|spec)s?\.\w+$|[a-z]Tests?\.\w+$/,
  ],
  ["prose", /\.(?:md|mdx|rst|txt|adoc|log|patch|diff)$|(?:^|\/)(?:changelog|readme|license|\.gitignore)$/i],
];
const NO_CHECKER = new Set(["git", "awk", "prettier", "black", "gofmt", "pip", "source"]);
const COMPLAINT =
  /^.{0,200}\berror(?: TS\d+|\[E\d+\]|:)|\b[1-9]\d{0,6} (?:errors?|problems?)\b|\bbuild failed/im;

export function checksOf(deeds: readonly Call[]): Check[] {
  return deeds.flatMap((call) => {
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
  const mayCheck = ({ doing, check, program }: Operation): boolean =>
    doing === "run" && !check && !NO_CHECKER.has(program);
  const rest = since.operations.slice(since.operations.findLastIndex((one) => isWrite(one) || one.check) + 1);
  const later = deeds.filter(({ index, failed }) => index > since.index && !failed);
  return (!since.failed && rest.some(mayCheck)) || later.some(({ operations }) => operations.some(mayCheck));
}

export function editsOf(deeds: readonly Call[]): Edit[] {
  const edits: Edit[] = [];
  // A file that is written anew loses what it held when it was last read.
  const contents = new Map<string, string>();
  for (const call of deeds) {
    for (const { doing, targets, edit, loss } of call.operations) {
      if (doing === "read" && !call.failed && targets.length === 1)
        contents.set(fileNameOf(targets[0] ?? ""), call.result ?? "");
      if (!isWrite({ doing }) || !hasChanged(call)) continue;
      const action =
        loss === "uncommitted work" ? "revert" : doing === "create" || doing === "delete" ? doing : "change";
      for (const path of targets) {
        const role = ROLES.find(([, pattern]) => pattern.test(path))?.[0] ?? "code";
        const removed = action === "create" && edit?.added ? contents.get(fileNameOf(path)) : edit?.removed;
        edits.push({ call, path, role, action, added: edit?.added ?? "", removed: removed ?? "" });
      }
    }
  }
  return edits;
}
