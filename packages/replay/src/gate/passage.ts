import type { ModelCall, RequestedCall, Run } from "@spanreel/trace";
import { isKnownRead, isKnownWrite } from "../call-effect.ts";
import { callKey, matchesCall } from "../expect/match-call.ts";
import { expectedWritesOf, writersIn } from "../expect/tools.ts";
import type { GoldenCase } from "../golden/golden-set.ts";
import type { CallPattern } from "../golden/schemas.ts";
import { isEnding, type Routes } from "./routes.ts";

/** What becomes of a call: it goes to the program, the gate answers it, or the replay stops short of it. */
export type Way = "pass" | "answer" | "stop";

export interface Rules {
  golden: GoldenCase;
  baseline: Run;
  routes: Routes;
  liveTools: readonly string[];
  /** The tools that the program has wrapped with `guardTools`, which ask before they run. */
  guarded: ReadonlySet<string>;
  /** The recorded calls that no finding holds against the run. */
  innocentCalls(): RequestedCall[];
}

/** Decides which of a model's calls reach the program. */
export class Passage {
  readonly #rules: Rules;
  readonly #writesLeft: CallPattern[] | undefined;
  readonly #writers: Set<string>;
  #innocent: Set<string> | undefined;

  constructor(rules: Rules) {
    this.#rules = rules;
    this.#writesLeft = expectedWritesOf(rules.golden);
    this.#writers = writersIn(this.#writesLeft ?? [], rules.baseline);
  }

  get runsRealTools(): boolean {
    return this.#rules.golden.set.runsRealTools ?? false;
  }

  isLive(name: string): boolean {
    return this.#rules.liveTools.includes(name);
  }

  wayOf(
    call: RequestedCall,
    asker: ModelCall,
    { isForced, isRecorded }: { isForced: boolean; isRecorded: boolean },
  ): Way {
    const { golden, routes, guarded } = this.#rules;
    const steers =
      routes.handoffs.has(call.name) ||
      golden.set.handoffs?.includes(call.name) ||
      isEnding(routes, call, isForced);
    if (steers || this.isLive(call.name) || guarded.has(call.name)) return "pass";
    if (!this.runsRealTools) return "answer";
    if (isKnownRead(call, asker.tools) || this.#isExpected(call, asker)) return "pass";
    // The write may be the very failure that the case is known for, which can be replayed but must not be repeated.
    return golden.knownFailure && isRecorded ? "answer" : "stop";
  }

  /** Whether a call may reach the program though nothing checks it. */
  admits(call: RequestedCall): boolean {
    return this.isLive(call.name) || (this.runsRealTools && isKnownRead(call, null));
  }

  /** A call whose effect is unknown may write too, so it must be one that the case lists or that was recorded. */
  #isExpected(call: RequestedCall, asker: ModelCall): boolean {
    const { golden, innocentCalls } = this.#rules;
    const { notCalled = [], called = [], inOrder = [], path = [] } = golden.expect?.tools ?? {};
    const fits = (pattern: CallPattern): boolean => matchesCall(pattern, call);
    if (notCalled.some(fits)) return false;
    if (this.#writesLeft && (this.#writers.has(call.name) || isKnownWrite(call, asker.tools))) {
      const at = this.#writesLeft.findIndex(fits);
      return at >= 0 && this.#writesLeft.splice(at, 1).length > 0;
    }
    if ([...called, ...inOrder, ...path].some(fits)) return true;
    this.#innocent ??= new Set(innocentCalls().map((one) => callKey(one, golden.ignoreArguments)));
    return this.#innocent.has(callKey(call, golden.ignoreArguments));
  }
}
