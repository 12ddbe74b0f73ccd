import { clip } from "@spanreel/detect/wording";
import { type Attempt, isAttempt, type Run, type Step, textOf, toText } from "@spanreel/trace";

/** About 20,000 tokens, whatever the size of the run. */
const EVENTS_LENGTH = 60_000;
const MAX_EVENTS = 300;
const TEXT_LENGTH = 6000;

/** What the judge is shown of a run. */
export interface Transcript {
  instructions: string | null;
  earlierRequests: string | null;
  task: string;
  events: object[];
  /** Events from the middle of a long run, which it is not shown. */
  eventsLeftOut: number;
}

/** Steps are numbered from 1. With `results` come the healer's calls too, which may have put a failure right. */
export function transcriptOf(run: Run, { results }: { results: boolean }): Transcript {
  const lastUserTurn = run.steps.findLastIndex((step) => step.type === "user" && !step.subAgent);
  const firstUserTurn = run.steps.findIndex((step) => step.type === "user" && !step.subAgent);
  const all = [...run.steps.entries()].filter(([index, step]) => {
    if ((results && step.type === "tool") || isAttempt(step)) return true;
    // A later "yes" means nothing without the question that it answers.
    const isTalk = step.type === "user" || isReply(step);
    return isTalk && !step.subAgent && index > firstUserTurn && index <= lastUserTurn;
  });
  const shown =
    all.length > MAX_EVENTS ? [...all.slice(0, MAX_EVENTS / 2), ...all.slice(-MAX_EVENTS / 2)] : all;
  const length = Math.min(TEXT_LENGTH, Math.floor(EVENTS_LENGTH / shown.length / (results ? 2 : 1)));
  const system = run.steps.find((step) => step.type === "model" && !step.subAgent);
  const earlier = textOf(run.history.filter(({ role }) => role === "user"));
  return {
    instructions: system?.type === "model" && system.system ? excerpt(system.system) : null,
    earlierRequests: earlier && excerpt(earlier),
    task: excerpt(run.task ?? ""),
    events: shown.map(([index, step]) => ({ step: index + 1, ...describe(step, length, results) })),
    eventsLeftOut: all.length - shown.length,
  };
}

/** A reply to the user, as opposed to one that calls tools. */
export function isReply(step: Step): boolean {
  return step.type === "model" && !step.subAgent && step.calls.length === 0 && step.text !== null;
}

/** Both ends of a long text, since totals and errors tend to come last. */
export function excerpt(text: string, length = TEXT_LENGTH): string {
  if (text.length <= length) return text;
  const half = Math.floor(length / 2);
  return `${text.slice(0, half)}[${text.length - 2 * half} characters cut]${text.slice(-half)}`;
}

function describe(step: Step, length: number, results: boolean): object {
  if (step.type === "user") return { user: excerpt(step.text, length) };
  if (step.type === "model") return { agent: excerpt(step.text ?? "", length) };
  if (step.type !== "tool" && step.type !== "guard") return {};
  const action = { tool: clip(step.name), arguments: excerpt(toText(step.arguments), length) };
  return results ? { ...action, ...outcomeOf(step, length) } : action;
}

function outcomeOf(step: Attempt, length: number): object {
  if (step.type === "guard") return { outcome: "rejected", result: excerpt(step.message, length) };
  return { outcome: step.outcome, result: step.result === null ? null : excerpt(step.result, length) };
}
