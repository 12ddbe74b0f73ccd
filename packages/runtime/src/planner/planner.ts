import { userTurn } from "@spanreel/models";
import type { Step } from "@spanreel/trace";
import type { Dialogue } from "../dialogue.ts";
import { Halt, halt } from "../halt.ts";
import type { Parent } from "../journal.ts";
import { loop } from "../loop.ts";
import type { RunState } from "../run-state.ts";
import type { Watcher } from "../watch/watcher.ts";
import { checkGoal, makePlan, type Report, summaryOf } from "./questions.ts";

const DEFAULT_REPLANS = 2;

/** Splits the task into subtasks, runs a loop for each, checks that the goal was met, and then answers. */
export async function runPlanned(
  state: RunState,
  watcher: Watcher,
  dialogue: Dialogue,
  root: Parent,
): Promise<string> {
  const { planner } = state.config;
  let replansLeft = (typeof planner === "object" ? planner.maxReplans : undefined) ?? DEFAULT_REPLANS;
  const reports: Report[] = [];
  let waiting = await makePlan(state, dialogue, root, reports, []);

  for (let subtask = waiting.shift(); subtask !== undefined; subtask = waiting.shift()) {
    const stepsBefore = state.run.steps.length;
    const report = await runSubtask(state, watcher, dialogue, root, subtask, reports);
    reports.push(report);
    if (!report.done && !healerHadLastError(state.run.steps.slice(stepsBefore)) && replansLeft-- > 0) {
      waiting = await makePlan(state, dialogue, root, reports, waiting);
    }
  }

  const { met, reason } = await checkGoal(state, dialogue, root, reports);
  if (!met) halt("incomplete", reason);
  dialogue.messages.push(userTurn(`${summaryOf(reports)}\n\nNow give the user your answer.`));
  return loop(state, watcher, dialogue, root);
}

async function runSubtask(
  state: RunState,
  watcher: Watcher,
  { system, messages }: Dialogue,
  root: Parent,
  subtask: string,
  before: Report[],
): Promise<Report> {
  const brief = `${summaryOf(before)}\n\nDo only this part now, then say what came of it: ${subtask}`.trim();
  const own = { system, messages: [...messages, userTurn(brief)], isFinal: false };
  try {
    const outcome = await state.journal.enclose(
      root,
      `subtask ${before.length + 1}`,
      { type: "plan", action: "subtask", subtasks: [subtask] },
      (span) => loop(state, watcher, own, span),
    );
    return { subtask, done: true, outcome };
  } catch (error) {
    if (!Halt.is(error) || state.gaveUp === null) throw error;
    state.gaveUp = null;
    return { subtask, done: false, outcome: error.message };
  }
}

/** An error has one owner: what the healer has tried, the planner does not try again. */
function healerHadLastError(steps: readonly Step[]): boolean {
  const at = steps.findLastIndex(
    (step) => step.type === "tool" && step.caller === "model" && step.outcome === "error",
  );
  return at >= 0 && steps.slice(at).findLast((step) => step.type === "heal")?.outcome === "failed";
}
