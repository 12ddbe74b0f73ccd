import type { Activity } from "../activity.ts";
import type { Observation, Report } from "../detector.ts";
import { clip, listOf, quote } from "../wording.ts";
import { CANNOT_READ_ANSWER, type Closing, closingsOf, isAboutAll } from "./closing.ts";
import { coverageOf } from "./coverage.ts";
import { listedWork, unlistedWork, type Work } from "./listed-work.ts";
import { namedWork } from "./named-work.ts";
import { shortfall } from "./shortfall.ts";

const FIX = "Declare the expected items, so that an early answer is sent back, or hand them out in batches.";

export function* lowCoverage(activity: Activity): Iterable<Report> {
  const isDeclared = activity.run.declared.expectedItems !== undefined;
  if (isDeclared && activity.isSubAgent) return;
  const lastTurn = activity.turns.at(-1);
  for (const closing of closingsOf(activity)) {
    if (isDeclared && closing.turn !== lastTurn) continue;
    const seen = isDeclared
      ? ofDeclared(activity, closing)
      : (ofInferred(activity, closing) ?? ofNamed(activity, closing));
    if (seen) yield closing.account ? seen : CANNOT_READ_ANSWER;
  }
}

function ofDeclared({ run, settings }: Activity, closing: Closing): Observation | null {
  const { expected = [], done = [], missing = [] } = coverageOf(run, closing.reply.index) ?? {};
  if (done.length >= expected.length * settings.threshold("coverage")) return null;
  return {
    message: `The agent handled ${done.length} of ${expected.length} items, ${thenAnswered(closing)}`,
    steps: [closing.reply.index],
    fix: "Hand the items out in batches, with `coverage: { enforce: true }`, or give the agent a tool that takes many at once.",
    evidence: shortfall(done.length, missing),
  };
}

function ofInferred(activity: Activity, closing: Closing): Observation | null {
  const { reply, request } = closing;
  if (request && !isAboutAll(closing)) return null;

  const work = listedWork(closing);
  if (work) {
    const { listing, tool, done, missing } = work;
    if (!hidesShortfall(work, activity, closing)) return null;
    return {
      message: `${clip(listing.name)} listed ${done + missing.length} items; the agent called ${clip(tool)} on ${done} of them, ${thenAnswered(closing)}`,
      steps: [listing.index, reply.index],
      wasted: [reply.index],
      tool,
      confidence: "medium",
      fix: FIX,
      evidence: shortfall(done, missing),
    };
  }

  const isOnlyTurn = activity.turns.length === 1 && activity.run.history.length === 0;
  const guess = isOnlyTurn ? unlistedWork(closing, activity.system) : null;
  return (
    guess && {
      message: `The agent never got a list of the items; it called ${clip(guess.name)} on one that nothing had named, ${thenAnswered(closing)}`,
      steps: [guess.index, reply.index],
      tool: guess.name,
      confidence: "low",
      fix: FIX,
    }
  );
}

function ofNamed(activity: Activity, closing: Closing): Observation | null {
  const work = namedWork(closing);
  if (!work || !hidesShortfall(work, activity, closing)) return null;
  const { tool, done, missing } = work;
  return {
    message: `The task names ${done + missing.length} items; the agent did nothing about ${listOf(missing.map((item) => clip(item)))}, ${thenAnswered(closing)}`,
    steps: [closing.reply.index],
    tool,
    confidence: "medium",
    fix: FIX,
    evidence: shortfall(done, missing),
  };
}

function hidesShortfall({ tool, done, missing }: Work, { settings }: Activity, closing: Closing): boolean {
  return (
    done < (done + missing.length) * settings.threshold("coverage", tool) && !countsHonestly(closing, done)
  );
}

/** "I checked 5 files" hides nothing. */
function countsHonestly({ account, reply }: Closing, done: number): boolean {
  const words = (account?.success ?? reply.text).split(/[^\w.:/-]+/);
  return !account?.speaksForAll && done > 1 && words.includes(String(done));
}

function thenAnswered({ account, reply }: Closing): string {
  return `then answered ${quote(account?.success ?? reply.text)}`;
}
