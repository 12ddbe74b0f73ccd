import { createHash } from "node:crypto";
import type { Model } from "@spanreel/models";
import { type Diagnosis, type Step, stringifyJson } from "@spanreel/trace";
import type { RunSetup, RunState } from "../run-state.ts";
import { definitionOf } from "../tools/tool.ts";
import { warn } from "../warn.ts";
import { reportMemoryFailure } from "./lessons.ts";
import { CACHE_MODEL, isPlayed, isUneventful, Playback } from "./playback.ts";

/** A longer task is a document, and an embedding model reads only the start of it. */
const MAX_QUESTION_LENGTH = 1000;

export interface CachedRun {
  /** On a hit, it has the earlier run in the model's place. */
  setup: RunSetup;
  /** Tells the cache how the run went. */
  end(state: RunState, diagnosis: Diagnosis): void;
}

/** Looks the task up in the agent's answer cache, if it has one. A replay never does. */
export async function throughAnswerCache(setup: RunSetup, task: string): Promise<CachedRun> {
  const { config, harness, model } = setup;
  const cache = config.answerCache;
  if (!cache || !model || harness.execute) return { setup, end(): void {} };
  const asker = task.length > MAX_QUESTION_LENGTH ? null : askerOf(setup, model);
  const hit = asker === null ? undefined : await cache.find(asker, task).catch(reportMemoryFailure);
  const playback = hit && new Playback(hit, model);

  return {
    setup: playback ? playing(setup, playback, hit.traceId) : setup,
    end({ run, toolbox }, { findings, shadowFindings = [], cannotTell }): void {
      const mayHaveWritten = run.steps.some((step) => {
        const tool = step.type === "tool" ? toolbox.get(step.name) : undefined;
        return step.type === "tool" && tool?.effect !== "read" && !toolbox.isOwn(tool);
      });
      if (mayHaveWritten) cache.distrustReads();
      if (asker === null) return;

      const isFlagged =
        findings.length + shadowFindings.length > 0 || cannotTell.some(({ broken }) => broken);
      if (mayHaveWritten || isFlagged || run.status !== "ok" || !run.steps.every(isUneventful))
        cache.forget(asker, task);
      // Were a hit kept anew, an answer that is often asked for would never grow old.
      else if (!playback?.isFaithful)
        cache.keep(asker, { traceId: run.id, question: task, steps: run.steps.filter(isPlayed).map(toKeep) });
    },
  };
}

/** Null if the run may neither be answered from the cache nor be kept in it. */
function askerOf({ config, options }: RunSetup, model: Model): string | null {
  const { userId, metadata, scope, expectedItems, history } = options;
  if (!userId) warn("The answer cache is used only by runs that have a `userId`.");
  if (!userId || history?.length) return null;
  const { name, version, system, tools, planner, coverage, reportProgress } = config;
  const agent = [
    name,
    version,
    system,
    config.scope,
    tools?.map(definitionOf),
    planner,
    coverage,
    reportProgress,
  ];
  return createHash("sha256")
    .update(stringifyJson([userId, metadata, scope, expectedItems, model.provider, model.id, agent]))
    .digest("base64");
}

function playing(
  { config, options, harness, created }: RunSetup,
  playback: Playback,
  from: string,
): RunSetup {
  return {
    created,
    model: playback,
    config: { ...config, prices: { ...config.prices, [CACHE_MODEL]: { input: 0, output: 0 } } },
    harness: { ...harness, execute: async (call, _, real) => playback.resultOf(call) ?? real() },
    options: {
      ...options,
      metadata: { ...options.metadata, cachedFrom: from },
      onEvent(event): void {
        if (event.type === "step") playback.observe(event.step);
        options.onEvent?.(event);
      },
    },
  };
}

/** A copy, since the caller is given the run's own steps. */
function toKeep(step: Step): Step {
  return structuredClone(
    step.type === "model" ? { ...step, system: null, tools: null, reasoning: null } : step,
  );
}
