import type { Run } from "@spanreel/trace";
import { memoByText } from "../../memo.ts";
import { leavesOf, namesIn, targetsOf } from "../text/values.ts";
import type { Call } from "./call.ts";

const entriesIn = memoByText(
  (text) => new Set(text.split(/[\s,;"'`]+/).map((entry) => entry.replace(/[.?!:]$/, ""))),
);

/** Whether a call looks up just what the user spelt out. To work down such a list is progress, whatever comes back. */
export function isGivenLookup({ doing, step, turnAt }: Call, { steps }: Run): boolean {
  const turn = steps[turnAt];
  if (doing !== "read" || turn?.type !== "user") return false;
  const values = leavesOf(step.arguments);
  return values.length > 0 && values.every((value) => entriesIn(turn.text).has(value));
}

/** The same for the list that an earlier result gave, such as the links to check or the logs to read. */
export function isListedLookup({ doing, step }: Call, listing: string): boolean {
  const targets = targetsOf(step.arguments);
  return (
    doing === "read" &&
    targets.length > 0 &&
    targets.every((target) => namesIn(target).some((name) => entriesIn(listing).has(name)))
  );
}
