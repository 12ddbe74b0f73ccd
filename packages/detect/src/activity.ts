import {
  type Attempt,
  isAttempt,
  type ModelCall,
  type Run,
  type Step,
  type ToolDefinition,
} from "@spanreel/trace";
import { type Doing, doingOf } from "./infer/effect.ts";
import { isFailure } from "./infer/failure.ts";
import { gistOf, keyOf } from "./infer/sameness.ts";
import { payloadOf } from "./infer/structure.ts";
import { memoByObject } from "./memo.ts";
import type { AgentSettings } from "./settings.ts";

/** A call, with what can be worked out about it. */
export interface Call {
  /** Its place among the run's steps. */
  index: number;
  step: Attempt;
  name: string;
  /** Equal for the same tool with the same arguments. */
  key: string;
  /** What the model was told, or null if that was not recorded. */
  result: string | null;
  /** The result without its clock times, durations and request ids, for comparing. */
  gist: string | null;
  /** It was rejected, or it failed and was not healed. */
  failed: boolean;
  doing: Doing;
  /** The tools on offer when it was made, and its own among them. */
  offered: readonly ToolDefinition[] | null;
  definition: ToolDefinition | undefined;
  /** The model call that asked for it. */
  askedAt: number;
  /** The user turn that it serves, or -1. */
  turnAt: number;
}

export interface Said {
  index: number;
  text: string;
}

/** What one agent, or one sub-agent, did in a run. */
export interface Activity {
  run: Run;
  settings: AgentSettings;
  isSubAgent: boolean;
  system: string | null;
  /** The tools that it was offered last. */
  offered: readonly ToolDefinition[] | null;
  turns: Said[];
  /** The replies that called no tool. */
  replies: Said[];
  /** The calls that its model asked for. */
  calls: Call[];
  /** The calls made for it by anyone: those, the healer's and, for the run's own agent, its sub-agents'. */
  deeds: Call[];
}

export function activitiesOf(run: Run, settingsFor: (agent: string | null) => AgentSettings): Activity[] {
  const begin = (agent: string | null, isSubAgent: boolean): Activity & { askedAt: number } => ({
    run,
    settings: settingsFor(agent),
    isSubAgent,
    system: null,
    offered: null,
    askedAt: -1,
    turns: [],
    replies: [],
    calls: [],
    deeds: [],
  });
  const main = begin(run.agent, false);
  const byAgent = new Map<string | undefined, typeof main>([[undefined, main]]);

  run.steps.forEach((step, index) => {
    const activity = byAgent.get(step.subAgent?.spanId) ?? begin(step.subAgent?.name ?? null, true);
    byAgent.set(step.subAgent?.spanId, activity);
    if (step.type === "user") activity.turns.push({ index, text: step.text });
    else if (step.type === "model") {
      Object.assign(activity, {
        askedAt: index,
        offered: step.tools,
        system: step.system ?? activity.system,
      });
      if (isReply(step)) activity.replies.push({ index, text: step.text });
    } else if (step.type === "heal" && step.outcome === "healed") {
      const healed = activity.calls.at(-1);
      if (healed?.name === step.tool) healed.failed = false;
    } else if (step.type === "tool" || isRejection(step)) {
      const call = callOf(step, index, activity);
      if (isAttempt(step)) activity.calls.push(call);
      activity.deeds.push(call);
      if (activity !== main) main.deeds.push(call);
    }
  });
  return [...byAgent.values()];
}

/** Whether it changes anything, as far as is known. */
export function isWrite({ doing }: Pick<Call, "doing">): boolean {
  return doing !== "read" && doing !== "note" && doing !== "run";
}

function isReply(step: ModelCall): step is ModelCall & { text: string } {
  return step.calls.length === 0 && step.text !== null && step.error === null;
}

function isRejection(step: Step): step is Attempt {
  return step.type === "guard" && step.action !== "record";
}

function callOf(step: Attempt, index: number, activity: Activity & { askedAt: number }): Call {
  const { offered, askedAt, settings, turns } = activity;
  const { name } = step;
  const definition = offered ? byName(offered).get(name) : undefined;
  const effect = settings.ofTool(name).findLast((layer) => layer.effect)?.effect ?? definition?.effect;
  const doing = doingOf({ name, description: definition?.description, effect }, step.arguments);
  const { key, result, gist, failed } = factsOf(step);
  return {
    key,
    result,
    gist,
    failed,
    index,
    step,
    name,
    doing,
    offered,
    definition,
    askedAt,
    turnAt: turns.at(-1)?.index ?? -1,
  };
}

const byName = memoByObject(
  (tools: readonly ToolDefinition[]) => new Map(tools.map((tool) => [tool.name, tool])),
);

const factsOf = memoByObject((step: Attempt) => {
  const result = step.type === "guard" ? step.message : payloadOf(step.result);
  const failed = step.type === "guard" || isFailure(step);
  return { key: keyOf(step), result, gist: result === null ? null : gistOf(result, failed), failed };
});
