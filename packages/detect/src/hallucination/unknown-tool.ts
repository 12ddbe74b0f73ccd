import { groupBy } from "@spanreel/trace";
import type { Activity, Call } from "../activity.ts";
import type { Report } from "../detector.ts";
import { nearestName } from "../infer/nearest-name.ts";
import { findInAny } from "../language/languages.ts";
import { clip, listOf } from "../wording.ts";

const MAX_NAMES = 50;

export function* unknownTool({ calls }: Activity): Iterable<Report> {
  const invented = calls.filter(isUnknown);
  if (invented.length === 0 && calls.some((call) => call.offered === null)) {
    yield { cannotTell: "The trace does not record which tools the model was offered." };
  }

  // Several spellings of one tool have one cause.
  const nearestOf = new Map<string, string | null>();
  for (const { name, offered } of invented) {
    if (nearestOf.size < MAX_NAMES && !nearestOf.has(name))
      nearestOf.set(name, nearestName(name, namesOf(offered)));
  }
  for (const [nearest, group] of groupBy(invented, ({ name }) => nearestOf.get(name) ?? null)) {
    const called = [...new Set(group.map(({ name }) => clip(name)))];
    const which = called.length > 1 ? "none of which was offered" : "which was not offered";
    yield {
      message: `The model called ${listOf(called)}, ${which}${nearest ? `; the nearest real tool is ${nearest}` : ""}.`,
      steps: group.map(({ index }) => index),
      tool: nearest ?? clip(group[0].name),
      fix: nearest
        ? `Say in the description of ${nearest} what it covers, and answer an unknown name with the real ones.`
        : "Offer a tool for this job, or say in the system prompt that there is none.",
      evidence: {
        type: "tools",
        called: called.slice(0, MAX_NAMES),
        nearest,
        offered: namesOf(group[0].offered).slice(0, MAX_NAMES),
      },
    };
  }
}

function isUnknown({ name, offered, definition, result, step }: Call): boolean {
  // The agent has the tool, and kept it from this task: that is a matter of scope.
  if ((step.type === "guard" ? step.rule : step.errorClass) === "allowed-tools") return false;
  if (offered !== null) return definition === undefined;
  const opening = result?.slice(0, 200) ?? "";
  const found = findInAny("noSuchTool", opening);
  if (!found) return false;
  // A log or a database may say the same of something else, which it then names.
  const namesNothing = /^\W*(?:error\W*)?$/i.test(opening.replace(found[0], "")) && !found[0].includes("(");
  return opening.includes(name) || namesNothing;
}

function namesOf(offered: Call["offered"]): string[] {
  return offered?.map(({ name }) => name) ?? [];
}
