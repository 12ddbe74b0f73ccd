import { WARNING_MARK } from "@spanreel/detect";
import { Attr, partsOf, type RequestedCall } from "@spanreel/trace";
import { callTools } from "../calls/call-tools.ts";
import type { AgentConfig } from "../config.ts";
import { type Ending, Halt } from "../halt.ts";
import type { Parent } from "../journal.ts";
import { RunState } from "../run-state.ts";
import { silentTracer } from "../telemetry/memory-tracer.ts";
import { hostHasProvider, tracerFor } from "../telemetry/otel-tracer.ts";
import type { OpenSpan } from "../telemetry/tracer.ts";
import { Watcher } from "../watch/watcher.ts";
import { replayedTools } from "./replayed-tools.ts";

export interface Answer {
  /** What the model is to be shown. */
  text: string;
  failed: boolean;
}

/** The part of another framework's run that passes through its tools. */
export class GuardedRun {
  /** Why the run has to stop, once it has. */
  stopped: string | null = null;
  readonly #state: RunState;
  readonly #watcher: Watcher;

  constructor(config: AgentConfig) {
    const url = process.env.SPANREEL_REPLAY_URL;
    this.#state = new RunState({
      config,
      options: {},
      model: null,
      harness: url ? { execute: replayedTools(url) } : {},
    });
    this.#watcher = new Watcher(this.#state);
  }

  async call(call: RequestedCall): Promise<Answer> {
    if (this.stopped !== null) return { text: `The run was stopped. ${this.stopped}`, failed: true };
    const parent = await this.#parent();
    try {
      const [part] = partsOf([await callTools(this.#state, [call], parent)], "tool_call_response");
      const warning = await this.#watcher.afterCalls(parent);
      return {
        text: [part?.response, warning].filter((text) => typeof text === "string").join(WARNING_MARK),
        failed: part?.is_error ?? false,
      };
    } catch (error) {
      if (!Halt.is(error)) throw error;
      this.stopped = reasonOf(error.ending);
      return this.call(call);
    }
  }

  /** Spans go under the host's active one. With no `start` span of ours, they carry the scope and settings themselves. */
  async #parent(): Promise<Parent> {
    const { run, journal, config } = this.#state;
    const tracer = hostHasProvider() && config.telemetry !== false ? await tracerFor({}) : silentTracer();
    const declared = {
      [Attr.scope]: journal.writer.setting(run.declared.scope),
      [Attr.settings]: journal.writer.setting(run.declared.settings),
    };
    return {
      child(name, at): OpenSpan {
        const span = tracer.start(name, at);
        return {
          ...span,
          end: (end): void => span.end({ ...end, attributes: { ...end.attributes, ...declared } }),
        };
      },
    };
  }
}

function reasonOf(ending: Ending): string {
  return ending.status === "ok" ? "It has ended." : ending.message;
}
