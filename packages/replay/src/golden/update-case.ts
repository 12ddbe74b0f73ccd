import type { Json, Run } from "@spanreel/trace";
import { createRedactor } from "@spanreel/trace/redact";
import { parseDocument } from "yaml";
import { alignSteps } from "../align.ts";
import { describeCall, describeStep } from "../describe-step.ts";
import { comparable } from "../play/baseline.ts";
import type { Played } from "../play/options.ts";
import type { Prepared } from "../play/play-trial.ts";
import { PromptChanges } from "../play/prompt-changes.ts";
import type { Trial } from "../result.ts";
import { excerpt } from "../wording.ts";
import { type GoldenCase, recordingPath, tasksOf, writeWhole } from "./golden-set.ts";
import { recordingOf } from "./recorded-run.ts";
import { type RecordedResult, type Recording, writeRecording } from "./recording.ts";
import { readText } from "./yaml-file.ts";

/** Writes the played run as the case's recording, if it can stand as one. Gives what changed. */
export async function updateCase(
  { golden, driver, baseline, options }: Prepared,
  played: Played,
  trials: Trial[],
): Promise<string[]> {
  const run = { ...played.run, steps: comparable(played.run.steps) };
  const isCutShort = repliesIn(run) < repliesIn(baseline) && !isStoppedOnPurpose(run);
  const change = new PromptChanges(golden, driver, played.masks).inPlay(baseline, run.steps, played);
  // A live run has to have passed, and recorded replies cannot be put down to a prompt that they never saw.
  const isSound = options.model
    ? trials.every(({ verdict }) => verdict === "passed")
    : !change && !isCutShort && !played.error && !played.wasStopped && played.misses.length === 0;
  if (!isSound) return [];

  const changes = alignSteps(baseline.steps, run.steps).flatMap(({ change: kind, recorded, replayed }) => {
    const [was, now] = kind === "same" ? [] : [baseline.steps[recorded ?? -1], run.steps[replayed ?? -1]];
    return [was && `- ${excerpt(describeStep(was))}`, now && `+ ${excerpt(describeStep(now))}`].flatMap(
      (line) => line ?? [],
    );
  });
  if (change) changes.push("The prompt or the tools were recorded again.");
  if (changes.length > 0) {
    const { traceId = run.id, results = [], redactsPersonalData } = golden.recording ?? {};
    await save(golden, {
      ...recordingOf(played.run, tasksOf(golden)),
      history: baseline.history,
      traceId,
      results,
      program: played.program,
      redactsPersonalData,
    });
  }
  if (golden.knownFailure && options.model) {
    const document = parseDocument(await readText(golden.path), { intAsBigInt: true });
    document.delete("knownFailure");
    await writeWhole(golden.path, document.toString({ lineWidth: 0 }));
    changes.push("It is no longer a known failure.");
  }
  return changes;
}

function repliesIn({ steps }: Run): number {
  return steps.filter(({ type }) => type === "model").length;
}

/** Any other early end would throw away replies that only a live model can give again. */
function isStoppedOnPurpose({ stopReason }: Run): boolean {
  return stopReason === "guard" || stopReason === "finding";
}

export async function addResults(golden: GoldenCase, results: RecordedResult[]): Promise<string[]> {
  if (results.length === 0 || !golden.recording) return [];
  golden.recording.results.push(...results);
  await save(golden, golden.recording);
  return results.map((result) => `+ the result of ${excerpt(describeCall(result))}`);
}

function save({ set, name }: GoldenCase, recording: Recording): Promise<void> {
  const redacted = createRedactor({ personalData: recording.redactsPersonalData }).json(
    recording as unknown as Json,
  ) as unknown as Recording;
  return writeWhole(recordingPath(set.folder, name), writeRecording(redacted));
}
