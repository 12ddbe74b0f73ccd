import type { Run } from "@spanreel/trace";
import type { Activity } from "../activity.ts";
import type { Observation, Report } from "../detector.ts";
import { bearsOut, doingsOf } from "../hallucination/bears-out.ts";
import { isOnOffer } from "../infer/effect.ts";
import type { Part } from "../infer/request.ts";
import { UNKNOWN_LANGUAGE } from "../language/languages.ts";
import { listOf, quote } from "../wording.ts";
import { type Closing, closingsOf } from "./closing.ts";
import { shortfall } from "./shortfall.ts";

export function* skippedStep(activity: Activity): Iterable<Report> {
  // In a longer conversation the user may have withdrawn a part, or will ask for it again.
  if (activity.turns.length !== 1) return;
  for (const closing of closingsOf(activity)) {
    if (!closing.request || !closing.account) {
      yield { cannotTell: `The ${closing.request ? "answer" : "task"} ${UNKNOWN_LANGUAGE}.` };
      continue;
    }
    const { success, tellsOfTrouble } = closing.account;
    // "There were no old rows" is a reason to leave a part out.
    if (tellsOfTrouble) continue;
    const parts = success && (partsOfPlan(activity, closing) ?? partsOfTask(activity, closing));
    if (parts && parts.left.length > 0 && parts.done > 0) yield describe(parts, success, closing);
  }
}

interface Parts {
  source: "plan" | "task";
  done: number;
  left: string[];
}

function partsOfPlan({ run, isSubAgent }: Activity, { reply }: Closing): Parts | null {
  const plans = run.steps.slice(0, reply.index).filter((step) => step.type === "plan");
  const plan = plans.findLast(({ action }) => action !== "subtask");
  if (!plan || isSubAgent || !hasEnded(run)) return null;
  const started = new Set(plans.flatMap(({ action, subtasks }) => (action === "subtask" ? subtasks : [])));
  const left = plan.subtasks.filter((subtask) => !started.has(subtask));
  return { source: "plan", done: plan.subtasks.length - left.length, left };
}

function hasEnded({ status }: Run): boolean {
  return status !== "running";
}

/** A part counts as left only if a tool for it was on offer and nothing that could have done it was tried. */
function partsOfTask({ offered }: Activity, { request, deeds, account }: Closing): Parts | null {
  const tried = [...doingsOf(deeds)];
  const wasTried = ({ family }: Part): boolean => tried.some((doing) => doing === family);
  // Where one action under a condition was taken, the agent held the condition to be true.
  const held = new Set(
    request?.parts
      .filter((part) => part.family !== "read" && wasTried(part))
      .map(({ condition }) => condition),
  );
  const parts = request?.parts.filter(({ condition }) => condition === null || held.has(condition)) ?? [];
  if (parts.length < 2 || deeds.length === 0) return null;

  // A call that answers one part does not stand in for another, except that making a thing also sets it up.
  const spare = tried.filter((doing) => doing === "create" || !parts.some(({ family }) => family === doing));
  const left = parts.filter((part) => {
    const { family, isComposition } = part;
    if (isComposition) return false;
    if (family === "read" || family === "run" || !isOnOffer(family, offered) || wasTried(part)) return false;
    // To say outright that it was done is a phantom action.
    const isClaimed = account?.claims.some((claim) => claim.family === family);
    return !isClaimed && !spare.some((doing) => bearsOut(doing, family));
  });
  return { source: "task", done: parts.length - left.length, left: left.map(({ clause }) => clause) };
}

function describe({ source, done, left }: Parts, success: string, { reply }: Closing): Observation {
  return {
    message: `The ${source} has ${done + left.length} parts, and nothing was done for ${listOf(left.map((part) => quote(part, 60)))}, yet the answer says ${quote(success)}`,
    steps: [reply.index],
    confidence: source === "plan" ? "high" : "medium",
    fix: "Have the agent plan the parts and check them off before it answers.",
    evidence: shortfall(done, left),
  };
}
