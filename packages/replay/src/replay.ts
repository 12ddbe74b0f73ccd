import type { Model } from "@spanreel/models";
import { resolveModel } from "@spanreel/models";
import { type Agent, loadAgent } from "@spanreel/runtime";
import { blankRun, composed, messageOf, type Run, type Span, UserError } from "@spanreel/trace";
import pLimit from "p-limit";
import picomatch from "picomatch";
import { type Line, scriptOf } from "./gate/script.ts";
import { type GoldenCase, type GoldenSet, loadCase, loadSets } from "./golden/golden-set.ts";
import { addResults, updateCase } from "./golden/update-case.ts";
import { Masks } from "./masks/masks.ts";
import { baselineOf, driverOf } from "./play/baseline.ts";
import { modeOf, type Played, type ReplayOptions } from "./play/options.ts";
import { judgeTrial, type Prepared, play, withoutPrompts } from "./play/play-trial.ts";
import { type CaseResult, errorTrial, type Trial, tellingTrial, verdictOf } from "./result.ts";
import { wilson } from "./statistics/intervals.ts";

export interface ReplayListener {
  onStart?(cases: number): void;
  /** Hears of each case as it ends, with the traces of its trials. */
  onCase?(result: CaseResult, spans: Span[]): void;
}

const DEFAULT_CONCURRENCY = 8;

/** Replays the golden sets in some folders. A case that cannot be played has the verdict `error`. */
export async function replay(
  folders: string | readonly string[],
  options: ReplayOptions & ReplayListener = {},
): Promise<CaseResult[]> {
  checkOptions(options);
  const sets = await loadSets([folders].flat());
  const chosen = sets.flatMap((set) =>
    [...set.cases.keys()].filter(isWanted(options)).map((name) => ({ set, name })),
  );
  if (chosen.length === 0)
    throw new UserError(
      `There is no case${options.filter ? ` that matches "${options.filter}"` : ""} in ${[folders].flat().join(", ")}.`,
    );
  const limit = pLimit(options.concurrency ?? DEFAULT_CONCURRENCY);
  const playAll = (cases: typeof chosen, replayer: Replayer): Promise<CaseResult[]> =>
    limit.map(cases, ({ set, name }) => replayer.replayCase(set, name));

  const { only, liveTools, timeoutSeconds, settings, detectors, prices, signal } = options;
  const replayer = new Replayer(options);
  const recorded =
    only &&
    (await playAll(chosen, new Replayer({ liveTools, timeoutSeconds, settings, detectors, prices, signal })));
  // A case that could not be tried may have any verdict, so it is not passed over in silence.
  const wanted = chosen.filter(
    (_, at) => !recorded || [...only, "error"].includes(recorded[at]?.verdict ?? "error"),
  );
  options.onStart?.(wanted.length);
  return playAll(wanted, replayer);
}

function checkOptions({ model, stepwise, fromStep, traces, update, prompt, only }: ReplayOptions): void {
  if ((stepwise || fromStep !== undefined) && !model)
    throw new UserError("--stepwise and --from-step need a --model.");
  if (stepwise && (fromStep !== undefined || update))
    throw new UserError("--stepwise goes with neither --from-step nor --update.");
  if (traces && (model || update || prompt !== undefined))
    throw new UserError("--traces plays nothing, so it takes no --model, --prompt or --update.");
  if (traces && only) throw new UserError("--only goes by a replay's verdicts, and --traces plays nothing.");
  if (update && prompt !== undefined)
    throw new UserError("--prompt only tries a prompt. To record with it, put it in the agent.");
}

function isWanted({ filter, cases }: ReplayOptions): (name: string) => boolean {
  const matches = filter ? picomatch(filter) : null;
  return (name) =>
    (cases?.includes(name) ?? true) && (!filter || name.includes(filter) || matches?.(name) === true);
}

class Replayer {
  readonly #options: ReplayOptions & ReplayListener;
  readonly #live: Model | null;
  readonly #judge: Model | null;
  readonly #agents = new Map<string, Promise<Agent>>();
  readonly #scripts = new Map<GoldenSet, Promise<Line[][]>>();

  constructor(options: ReplayOptions & ReplayListener) {
    const metered = (named: Model | string | undefined): Model | null => {
      const model = typeof named === "string" ? resolveModel(named) : named;
      return model ? (options.budget?.meter(model) ?? model) : null;
    };
    this.#options = options;
    this.#live = metered(options.model);
    this.#judge = metered(options.judge);
  }

  async replayCase(set: GoldenSet, name: string): Promise<CaseResult> {
    const { model, onCase } = this.#options;
    let prepared: Prepared | undefined;
    const outcome = { trials: [] as Trial[], spans: [] as Span[], changes: [] as string[] };
    try {
      prepared = await this.#prepare(await loadCase(set, name));
      await this.#runTrials(prepared, outcome);
    } catch (error) {
      outcome.trials.push(errorTrial(messageOf(error)));
    }

    const { trials, spans, changes } = outcome;
    const verdict = verdictOf(trials, set.thresholds?.passRate);
    const [problem] = verdict === "passed" ? [] : (tellingTrial(trials)?.problems ?? []);
    const result: CaseResult = {
      set: set.name,
      case: name,
      verdict,
      message: problem?.message ?? null,
      step: problem?.step ?? null,
      mode: modeOf(this.#options),
      model: typeof model === "object" ? `${model.provider}/${model.id}` : (model ?? null),
      userCode: Boolean(this.#options.traces) || (prepared?.driver ?? driverOf(set)) !== "built-in",
      knownFailure: prepared?.golden.knownFailure ?? false,
      sourceTraceId: prepared?.golden.recording?.traceId ?? null,
      passRate: wilson(trials.filter((trial) => trial.verdict === "passed").length, trials.length),
      trials,
      changes,
      recorded: withoutPrompts(prepared?.baseline.steps ?? []),
    };
    onCase?.(result, spans);
    return result;
  }

  async #runTrials(
    prepared: Prepared,
    { trials, spans, changes }: { trials: Trial[]; spans: Span[]; changes: string[] },
  ): Promise<void> {
    const { golden, options } = prepared;
    if (options.traces) {
      for (const run of tracesFor(golden, options.traces))
        trials.push(await judgeTrial(prepared, asPlayed(run)));
      return;
    }
    let last: Played | undefined;
    for (
      let count = options.trials ?? (options.model ? golden.set.defaults?.trials : 1) ?? 1;
      count > 0;
      count--
    ) {
      last = await play(prepared);
      trials.push(await judgeTrial(prepared, last));
      spans.push(...last.spans);
      changes.push(...(await addResults(golden, last.learnt)));
    }
    if (!options.update || !last) return;

    const updated = await updateCase(prepared, last, trials);
    changes.push(...updated);
    if (updated.length === 0 || options.model) return;
    // What was a difference is now the recording, so the verdict is that of the new files.
    const again = await this.#prepare(await loadCase(golden.set, golden.name));
    trials.splice(0, trials.length, await judgeTrial(again, await play(again)));
  }

  async #prepare(golden: GoldenCase): Promise<Prepared> {
    const options = this.#options;
    const { recording, set } = golden;
    const driver = driverOf(golden.agent ? golden : set);
    if (!recording && modeOf(options) !== "traces" && modeOf(options) !== "live") {
      throw new UserError(
        `${golden.name}.recording.json is missing. \`spanreel record --set ${set.folder}\` records the cases that lack one.`,
      );
    }
    if (driver === "command" && options.prompt !== undefined)
      throw new UserError("--prompt cannot change a program's prompt.");
    const real = [...(set.liveTools ?? []), ...(options.liveTools ?? []), ...(options.recordMisses ?? [])];
    if (driver === "built-in" && real.length > 0)
      throw new UserError("This set names no agent, so it has no tools that could really run.");

    const agent = golden.agent && !options.traces ? await this.#load(golden.agent, set.folder) : null;
    const unknown = agent && real.find((name) => !agent.config.tools?.some((tool) => tool.name === name));
    if (unknown && golden.agent === set.agent) throw new UserError(`The agent has no tool named ${unknown}.`);
    const baseline = recording && !options.traces ? baselineOf(recording, driver) : blankRun();
    const lastCall = baseline.steps.findLastIndex(({ type }) => type === "model") + 1;
    if ((options.fromStep ?? 0) > lastCall)
      throw new UserError(
        `The last model call is step ${lastCall}, so --from-step ${options.fromStep} would ask the model nothing.`,
      );
    const scripts = driver === "command" && this.#live ? await this.#scriptsOf(set) : [];
    return { golden, driver, agent, baseline, scripts, options, live: this.#live, judge: this.#judge };
  }

  #scriptsOf(set: GoldenSet): Promise<Line[][]> {
    const scripts = this.#scripts.get(set) ?? scriptsOf(set);
    this.#scripts.set(set, scripts);
    return scripts;
  }

  #load(reference: string, folder: string): Promise<Agent> {
    const key = `${folder}\n${reference}`;
    const agent = this.#agents.get(key) ?? loadAgent(reference, folder);
    this.#agents.set(key, agent);
    return agent;
  }
}

/** A case that cannot be read is reported when its own turn comes. */
async function scriptsOf(set: GoldenSet): Promise<Line[][]> {
  const scripts: Line[][] = [];
  for (const name of set.cases.keys()) {
    const { recording } = await loadCase(set, name).catch(() => ({ recording: null }));
    if (recording)
      scripts.push(scriptOf(baselineOf(recording, "command").steps, recording.turns !== undefined));
  }
  return scripts;
}

/** Those that name the case, in `metadata.case` or as their own id, or else those with its task. */
function tracesFor({ name, task }: GoldenCase, runs: readonly Run[]): Run[] {
  const plain = (text: string | null): string =>
    composed(text ?? "")
      .replace(/\s+/g, " ")
      .trim();
  const named = runs.filter((run) => run.metadata.case === name || run.externalId === name);
  const found =
    named.length > 0
      ? named
      : runs.filter((run) => run.metadata.case === undefined && plain(run.task) === plain(task));
  if (found.length === 0) throw new UserError("No trace has this case's task, or its name in metadata.case.");
  return found;
}

function asPlayed(run: Run): Played {
  return {
    run,
    spans: [],
    misses: [],
    learnt: [],
    departures: [],
    masks: new Masks(),
    error: null,
    detectors: [],
  };
}
