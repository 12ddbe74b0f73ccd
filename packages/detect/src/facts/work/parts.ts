import type { Run } from "@spanreel/trace";
import type { Activity } from "../activity.ts";
import { bearsOut, doingsOf } from "../answer/bears-out.ts";
import type { Exchange } from "../answer/exchanges.ts";
import type { Part } from "../asked/request.ts";
import { isOnOffer } from "../calls/effect.ts";

/** The parts of a plan or a task that were done, and those that were left. */
export interface Parts {
  source: "plan" | "task";
  done: number;
  left: string[];
}

export function partsOfPlan({ run, isSubAgent }: Activity, { reply }: Exchange): Parts | null {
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
export function partsOfTask({ offered }: Activity, { request, deeds, account }: Exchange): Parts | null {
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
