import { setMaxListeners } from "node:events";
import type { Model } from "@spanreel/models";
import { blankRun, type Run } from "@spanreel/trace";
import { createRedactor, type Redactor } from "@spanreel/trace/redact";
import { type Clock, systemClock } from "./clock.ts";
import type { AgentConfig, RunOptions } from "./config.ts";
import type { Guard } from "./guards/guard.ts";
import { guardsOf } from "./guards/guards.ts";
import { Halt } from "./halt.ts";
import type { Harness } from "./harness.ts";
import { Journal } from "./journal.ts";
import { SpanWriter } from "./telemetry/span-writer.ts";
import type { Tool } from "./tools/tool.ts";
import type { ToolResult } from "./tools/tool-result.ts";
import { Toolbox } from "./tools/toolbox.ts";

export interface RunSetup {
  config: AgentConfig;
  options: RunOptions;
  harness: Harness;
  /** Null where another framework calls the model. */
  model: Model | null;
  /** The tools that were made in the conversation so far. The run adds to it. */
  created?: Tool[];
}

/** What the parts of one run share. */
export class RunState {
  readonly config: AgentConfig;
  readonly harness: Harness;
  readonly model: Model | null;
  readonly clock: Clock;
  readonly journal: Journal;
  readonly run: Run;
  readonly toolbox: Toolbox;
  readonly guards: [rule: string, Guard][];
  /** Takes the agent's own secrets out of what the model is shown. */
  readonly scrubber: Redactor;
  readonly cache = new Map<string, ToolResult>();
  readonly signal: AbortSignal;
  readonly #controller = new AbortController();
  iterations = 0;
  heals = 0;
  /** Set by `give_up`, to the model's reason. */
  gaveUp: string | null = null;

  constructor({ config, options, harness, model, created = [] }: RunSetup) {
    const secrets = Object.values(config.secrets ?? {}).filter((secret): secret is string => Boolean(secret));
    const isTraced = config.telemetry !== false || harness.tracer !== undefined;
    this.config = config;
    this.harness = harness;
    this.model = model;
    this.clock = harness.clock ?? systemClock();
    this.run = newRun(config, options);
    this.journal = new Journal(
      this.run,
      new SpanWriter(config.telemetry || { captureContent: isTraced }, secrets),
      this.clock,
      (event) => options.onEvent?.(event),
    );
    this.toolbox = new Toolbox(config.tools ?? [], created, harness.passive ? {} : this.run.declared.scope);
    this.guards = harness.passive ? [] : guardsOf(config, secrets);
    this.scrubber = createRedactor({ secrets, common: false });
    this.signal = options.signal
      ? AbortSignal.any([options.signal, this.#controller.signal])
      : this.#controller.signal;
    // Each of any number of parallel calls listens to it.
    setMaxListeners(0, this.signal);
  }

  /** Ends the run from inside a tool, whose own code might swallow a thrown `Halt`. */
  abort(reason: Halt): void {
    this.#controller.abort(reason);
  }

  /** The `Halt` that an abort stands for, if there has been one. */
  get aborted(): Halt | null {
    if (!this.signal.aborted) return null;
    if (Halt.is(this.signal.reason)) return this.signal.reason;
    return new Halt({ status: "stopped", stopReason: "aborted", message: "The run was aborted." });
  }

  throwIfAborted(): void {
    const { aborted } = this;
    if (aborted) throw aborted;
  }
}

function newRun(config: AgentConfig, options: RunOptions): Run {
  const scope = (config.scope || options.scope) && { ...config.scope, ...options.scope };
  const coverage = config.coverage?.minCoverage;
  const given = config.detection?.settings;
  const settings =
    coverage === undefined ? given : { ...given, thresholds: { ...given?.thresholds, coverage } };
  return {
    ...blankRun(),
    agent: config.name,
    agentVersion: config.version ?? null,
    userId: options.userId ?? null,
    conversationId: options.conversationId ?? null,
    metadata: options.metadata ?? {},
    demo: options.demo ?? false,
    history: options.history?.map(({ role, parts }) => ({ role, parts })) ?? [],
    declared: {
      ...(scope && { scope }),
      ...(options.expectedItems && { expectedItems: [...options.expectedItems] }),
      ...(settings && { settings }),
    },
  };
}
