import { strayKeyOf, stringifyJson, wrappedKeysOf } from "@spanreel/trace";
import type { RubricJob } from "../checks/rubric-verdicts.ts";
import { allScores, valuesOf } from "../scores/score.ts";
import { SILENCE_SECONDS } from "../spans/load.ts";
import { idOf, storable, toComposedKey } from "../text.ts";
import type { Analysis, Claimed } from "./analysis.ts";
import { labelsOf, searchTextOf } from "./index-terms.ts";
import {
  falseAlarmsOf,
  type Occurrence,
  occurrencesOf,
  withFalseAlarmsMarked,
  withoutFalseAlarms,
} from "./occurrences.ts";
import { type Share, shareOf } from "./rollups.ts";
import type { CallKeys } from "./strays.ts";

export interface Prepared {
  trace: Pick<Claimed, "id" | "revision" | "spanCount">;
  abandonAt: Date | null;
  setAside: string | null;
  wantsJudge: boolean;
  rubrics: RubricJob[];
  occurrences: Occurrence[];
  calls: CallKeys;
  share: Share | null;
  /** As JSON. */
  summary: string;
  /** The other columns of its row in `summaries`, as JSON too. */
  row: string;
}

/** Turns an analysis into what is stored of it, which is far smaller. */
export function prepare(trace: Claimed, found: Analysis): Prepared {
  const isFalseAlarm = falseAlarmsOf(trace);
  const analysis = withoutFalseAlarms(found, isFalseAlarm);
  const { run, wantsJudge } = analysis;
  const summary = withFalseAlarmsMarked(found.summary, isFalseAlarm);
  const time = summary.startedAt ?? trace.firstSeenAt.toISOString();
  const isProduction = trace.replayId === null;
  const occurrences = isProduction ? occurrencesOf(trace, analysis, new Date(time)) : [];
  const share = isProduction ? shareOf(analysis, time, occurrences, found.summary, isFalseAlarm) : null;
  const row = {
    trace_id: trace.id,
    replay_id: trace.replayId,
    time,
    duration_ms: summary.durationMs,
    cost_usd: summary.costUsd,
    tokens: run.usage && run.usage.inputTokens + run.usage.outputTokens,
    tool_calls: summary.toolCalls,
    conversation: run.conversationId ? toComposedKey(run.conversationId) : null,
    user_id: run.userId ? toComposedKey(run.userId) : null,
    scores: valuesOf(allScores(run, trace.scores)),
    labels: labelsOf(trace, analysis, occurrences),
    search: searchTextOf(analysis),
    detectors_version: analysis.detectorsVersion,
  };
  const stray = isProduction ? strayKeyOf(run) : null;
  const { id, revision, spanCount, lastSeenAt } = trace;
  return {
    trace: { id, revision, spanCount },
    abandonAt: run.status === "running" ? new Date(lastSeenAt.getTime() + SILENCE_SECONDS * 1000) : null,
    setAside: analysis.setAside && storable(analysis.setAside),
    wantsJudge: wantsJudge && isProduction,
    rubrics: analysis.rubrics,
    occurrences,
    calls: {
      traceId: id,
      own: stray && idOf(stray),
      wrapped: isProduction ? wrappedKeysOf(run).map((key) => idOf(key)) : [],
    },
    share,
    summary: stringifyJson(summary),
    row: JSON.stringify(row),
  };
}

/** The same for a trace that is to be in no list, figure or incident. */
export function unlisted(prepared: Prepared): Prepared {
  const row = JSON.stringify({ ...JSON.parse(prepared.row), replay_id: "" });
  return { ...prepared, row, share: null, occurrences: [], wantsJudge: false, rubrics: [] };
}
