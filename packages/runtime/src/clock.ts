import { setTimeout } from "node:timers/promises";

export interface Clock {
  /** Milliseconds since 1970, to the microsecond at most. */
  now(): number;
  sleep(ms: number, signal: AbortSignal): Promise<void>;
}

/** Set by the wall clock when it is made, and never going backwards after that. */
export function systemClock(): Clock {
  const origin = Date.now() - performance.now();
  return {
    now: () => Math.round((origin + performance.now()) * 1000) / 1000,
    sleep: (ms, signal) => setTimeout(ms, undefined, { signal }),
  };
}
