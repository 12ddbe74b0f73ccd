import type { ModelCall, RequestedCall } from "@spanreel/trace";
import { callKey, matchesCall } from "../expect/match-call.ts";
import { expectedWritesOf } from "../expect/tools.ts";
import type { GoldenCase } from "../golden/golden-set.ts";
import type { CallPattern } from "../golden/schemas.ts";
import { isEnding, mayWrite, type Routes } from "./routes.ts";

/** What becomes of a call: it goes to the program, the gate answers it, or the replay stops short of it. */
export type Way = "pass" | "answer" | "stop";

export interface Rules {
  golden: GoldenCase;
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
  #writesLeft: CallPattern[] | undefined;

  constructor(rules: Rules) {
    this.#rules = rules;
    this.#writesLeft = expectedWritesOf(rules.golden);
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
    if (!mayWrite(call, asker) || this.#isExpected(call)) return "pass";
    // The write may be the very failure that the case is known for, which can be replayed but must not be repeated.
    return golden.knownFailure && isRecorded ? "answer" : "stop";
  }

  /** Whether a call may reach the program though nothing checks it. */
  admits(call: RequestedCall): boolean {
    return this.isLive(call.name) || (this.runsRealTools && !mayWrite(call, { tools: null }));
  }

  #isExpected(write: RequestedCall): boolean {
    const { golden, innocentCalls } = this.#rules;
    const { notCalled = [], called = [], inOrder = [], path = [] } = golden.expect?.tools ?? {};
    const fits = (pattern: CallPattern): boolean => matchesCall(pattern, write);
    if (notCalled.some(fits)) return false;
    if (this.#writesLeft) {
      const at = this.#writesLeft.findIndex(fits);
      return at >= 0 && this.#writesLeft.splice(at, 1).length > 0;
    }
    const key = callKey(write, golden.ignoreArguments);
    return (
      [...called, ...inOrder, ...path].some(fits) ||
      innocentCalls().some((call) => callKey(call, golden.ignoreArguments) === key)
    );
  }
}
