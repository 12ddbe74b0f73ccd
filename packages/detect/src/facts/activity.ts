import { isAttempt, type ModelCall, type Run, type ToolDefinition } from "@spanreel/trace";
import type { AgentSettings } from "../agent-settings.ts";
import { findInAny } from "../language/languages.ts";
import { type Call, callOf } from "./calls/call.ts";
import { type Consult, known } from "./fact.ts";
import { leavesOf } from "./text/values.ts";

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
  /** The summaries that took the place of a long conversation. They come as user turns, but start no new task. */
  summaries: Said[];
  /** The replies that called no tool, and an answer that was handed in through a closing call. */
  replies: Said[];
  /** The calls that its model asked for. */
  calls: Call[];
  /** The calls made for it by anyone: those, the healer's and, for the run's own agent, its sub-agents'. */
  deeds: Call[];
  consult: Consult;
}

/** The run's own agent comes first. */
export function activitiesOf(
  run: Run,
  settingsFor: (agent: string | null) => AgentSettings,
  consult: Consult,
): [Activity, ...Activity[]] {
  const begin = (agent: string | null, isSubAgent: boolean): Activity & { askedAt: number } => ({
    run,
    settings: settingsFor(agent),
    isSubAgent,
    system: null,
    offered: null,
    askedAt: -1,
    turns: [],
    summaries: [],
    replies: [],
    calls: [],
    deeds: [],
    consult,
  });
  const main = begin(run.agent, false);
  const subAgents = new Map<string, typeof main>();

  run.steps.forEach((step, index) => {
    const { subAgent } = step;
    const activity = subAgent ? (subAgents.get(subAgent.spanId) ?? begin(subAgent.name, true)) : main;
    if (subAgent) subAgents.set(subAgent.spanId, activity);
    const { turns, summaries, calls, askedAt, offered } = activity;

    if (step.type === "user")
      (turns.length > 0 && isSummary(step.text) ? summaries : turns).push({ index, text: step.text });
    else if (step.type === "model") {
      activity.askedAt = index;
      activity.offered = step.tools;
      activity.system = step.system ?? activity.system;
      if (isReply(step)) activity.replies.push({ index, text: step.text });
    } else if (step.type === "heal" && step.outcome === "healed") {
      const healed = calls.at(-1);
      if (healed?.name === step.tool)
        Object.assign(healed, { failed: false, outcome: known("worked", "declared") });
    } else if (step.type === "tool" || (step.type === "guard" && step.action !== "record")) {
      const placing = {
        index,
        askedAt,
        offered,
        turnAt: turns.at(-1)?.index ?? -1,
        compactions: summaries.length,
      };
      const call = callOf(step, placing, activity.settings, calls.at(-1));
      if (isAttempt(step)) calls.push(call);
      activity.deeds.push(call);
      if (activity !== main) main.deeds.push(call);
    }
  });
  main.replies.push(...handedIn(main));
  return [main, ...subAgents.values()];
}

function isReply(step: ModelCall): step is ModelCall & { text: string } {
  return step.calls.length === 0 && step.text !== null && step.error === null;
}

function isSummary(text: string): boolean {
  return findInAny("compaction", text.slice(0, 300)) !== null;
}

/**
 * An answer that no reply holds was handed in through a closing call, such as `finish`. Where it is that call's
 * result, such as a diff, the agent's own words are those that it said with the call.
 */
function handedIn({ run: { answer, steps }, replies, calls }: Activity): Said[] {
  const closing = calls.at(-1);
  if (!answer || !closing || closing.index < (replies.at(-1)?.index ?? -1)) return [];
  if (replies.some(({ text }) => text === answer)) return [];
  const asked = steps[closing.askedAt];
  const isResult = closing.result?.includes(answer) && !leavesOf(closing.step.arguments).includes(answer);
  const text = isResult ? asked?.type === "model" && asked.text : answer;
  return text ? [{ index: closing.index, text }] : [];
}
