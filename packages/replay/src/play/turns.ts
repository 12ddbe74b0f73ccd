import { groupBy, type Run, type Step, totalsOf } from "@spanreel/trace";
import { answerOf } from "./answer.ts";

/** In a conversation, a step may say which turn it is in, counted from 0. That holds until another says. */
export type TurnStep = Step & { turn?: number };

/** The turn that each step belongs to. Where no step says, each word from the user starts one. */
export function turnNumbersOf(steps: readonly TurnStep[]): number[] {
  const marked = withTurnsMarked(steps);
  let current = 0;
  return marked.map(({ turn }) => {
    current = turn ?? current;
    return current;
  });
}

/** Unless the turns are marked, marks the user's words that follow an answer. A pipeline's next prompt is not the user's. */
export function withTurnsMarked(steps: readonly Step[]): TurnStep[] {
  if (hasTurns(steps)) return [...steps];
  let turn = 0;
  let isAnswered = false;
  return steps.map((step) => {
    if (step.subAgent) return step;
    const opens = step.type === "user" && isAnswered && !step.afresh;
    if (step.type === "user" || step.type === "model")
      isAnswered = step.type === "model" && step.calls.length === 0;
    return opens ? { ...step, turn: ++turn } : step;
  });
}

/** What the user asked in each turn that a model was asked about. */
export function tasksIn({ steps, task }: Run): string[] {
  if (!hasTurns(steps)) return [task ?? ""];
  const numbers = turnNumbersOf(steps);
  const turns = [...groupBy(steps.keys(), (at) => numbers[at]).values()].map((indexes) =>
    steps.slice(indexes[0], (indexes.at(-1) ?? 0) + 1),
  );
  return turns
    .filter((turn) => turn.some(({ type }) => type === "model"))
    .map((turn) => {
      const said = turn.filter((step) => step.type === "user");
      return (said.find(({ subAgent }) => !subAgent) ?? said[0])?.text ?? "";
    });
}

function hasTurns(steps: readonly TurnStep[]): boolean {
  return steps.some(({ turn }) => turn !== undefined);
}

/** One turn of a run, with the index of its first step. Undefined if the run never got there. */
export function turnOf(run: Run, turn: number): { run: Run; start: number } | undefined {
  const numbers = turnNumbersOf(run.steps);
  const start = numbers.indexOf(turn);
  if (start < 0) return undefined;
  const steps = run.steps.slice(start, numbers.lastIndexOf(turn) + 1);
  return { run: { ...run, ...totalsOf(steps), steps, answer: answerOf(steps) }, start };
}

/** The runs of a conversation, from its first to its last, as one. */
export function joinTurns(runs: readonly [Run, ...Run[]]): Run {
  const steps = runs.flatMap((run, turn) =>
    run.steps.map((step, at): TurnStep => {
      const isAfresh = step.type === "user" && at === 0 && turn > 0 && run.history.length === 0;
      return { ...step, ...(isAfresh && { afresh: true }), turn };
    }),
  );
  const { status, stopReason, statusMessage, answer, endedAt } = runs.at(-1) ?? runs[0];
  const reportedFindings = runs.flatMap((run) => run.reportedFindings);
  return {
    ...runs[0],
    ...totalsOf(steps),
    steps,
    status,
    stopReason,
    statusMessage,
    answer,
    endedAt,
    reportedFindings,
  };
}
