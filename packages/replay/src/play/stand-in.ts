import type { Model, ModelReply, ModelRequest, StopCause } from "@spanreel/models";
import { Halt } from "@spanreel/runtime";
import { UNUSABLE } from "@spanreel/runtime/model-call";
import type { ModelCall, RequestedCall, Run } from "@spanreel/trace";
import { replyOf } from "@spanreel/trace/derive/span-steps";
import { callKey } from "../expect/match-call.ts";
import type { Masks } from "../masks/masks.ts";
import { messageOfCall } from "./baseline.ts";
import { isHelper, isOfSubAgent } from "./inner-steps.ts";

/** A step at which the live model, given the recorded prefix, did something else. */
export interface Departure {
  index: number;
  instead: ModelCall;
}

export interface Casting {
  live: Model | null;
  stepwise: boolean;
  /** Counted from 1. */
  fromStep: number;
  ignoreArguments: Record<string, string[]>;
  masks: Masks;
}

const MOST_LIVE_CALLS = 60;

/** The model of a replay: the recording, a live model, or each for its part. */
export class StandIn implements Model {
  readonly provider: string;
  readonly id: string;
  readonly departures: Departure[] = [];
  readonly #baseline: Run;
  readonly #casting: Casting;
  #liveCalls = 0;
  readonly #waiting: [number, ModelCall][];

  constructor(baseline: Run, casting: Casting) {
    this.#baseline = baseline;
    this.#casting = casting;
    this.#waiting = [...baseline.steps.entries()]
      .filter((entry): entry is [number, ModelCall] => entry[1].type === "model" && !isOfSubAgent(entry[1]))
      .reverse();
    const first = this.#waiting.at(-1)?.[1];
    const live = casting.stepwise ? null : casting.live;
    this.provider = live?.provider ?? first?.provider ?? "recorded";
    this.id = live?.id ?? first?.model ?? "recorded";
  }

  /** Whether the next reply will be the recording's. */
  get isOnScript(): boolean {
    return this.isRecordedAt(this.#waiting.at(-1)?.[0]);
  }

  get isLive(): boolean {
    return this.#casting.live !== null;
  }

  /** Whether the recording answers in the place of the step at this index, or past its end. */
  isRecordedAt(index: number | undefined): boolean {
    const { live, stepwise, fromStep } = this.#casting;
    return !live || stepwise || (index ?? Infinity) + 1 < fromStep;
  }

  /** Answers a loop that makes its calls in the recorded order. */
  complete(request: ModelRequest): Promise<ModelReply> {
    return this.completeAt(this.isOnScript ? this.#waiting.pop()?.[0] : undefined, request);
  }

  /** Answers in the place of the step at this index. */
  async completeAt(index: number | undefined, request: ModelRequest): Promise<ModelReply> {
    const { live, stepwise } = this.#casting;
    if (live && !this.isRecordedAt(index)) {
      // A program or the built-in loop may have no limit of its own, and each call costs money.
      const most = Math.max(MOST_LIVE_CALLS, this.#baseline.steps.length * 2);
      if (this.#liveCalls++ >= most)
        throw new Halt({
          status: "stopped",
          stopReason: "limit",
          message: `The replay was stopped after ${most} model calls.`,
        });
      return live.complete(request);
    }
    const recorded = this.#baseline.steps[index ?? -1];
    if (index === undefined || recorded?.type !== "model") throw endOf(this.#baseline);
    if (live && stepwise && !isHelper(recorded)) this.#compare(index, recorded, await live.complete(request));
    return replyFrom(recorded);
  }

  /** Two answers count as alike, whatever their words, and so do the same calls in another order. */
  #compare(index: number, recorded: ModelCall, reply: ModelReply): void {
    const { masks, ignoreArguments } = this.#casting;
    const said = masks.toRecorded(replyOf([reply.message]));
    const instead = { ...recorded, ...said, model: reply.model, usage: reply.usage };
    const actOf = (calls: RequestedCall[]): string =>
      calls
        .map((call) => callKey(call, ignoreArguments))
        .sort()
        .join();
    if (actOf(instead.calls) !== actOf(recorded.calls)) this.departures.push({ index, instead });
  }
}

/** Ends a replay where its recording ends, and as it did. */
export function endOf({ stopReason }: Run): Halt {
  return new Halt(
    stopReason ? { status: "stopped", stopReason, message: "The recording ends here." } : { status: "ok" },
  );
}

function replyFrom(call: ModelCall): ModelReply {
  const { error, stopReason, usage, model } = call;
  const unusable = Object.entries(UNUSABLE).find(([, message]) => message === error)?.[0] as
    | StopCause
    | undefined;
  if (error !== null && !unusable) throw new Error(error);
  const stop = unusable ?? (stopReason?.startsWith("pause") ? "paused" : "done");
  return { message: messageOfCall(call), stop, stopReason, usage, model: model ?? "recorded" };
}
