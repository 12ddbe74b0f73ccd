import { setFlagsFromString } from "node:v8";

/**
 * An analysis is hundreds of small functions, none of which dominates, and by default V8 spends half as long on
 * compiling them as on running them. docs/performance.md says what these settings gain.
 */
export function tuneEngine(): void {
  // A function with a `map` or `filter` copied into it is compiled again whenever it meets another kind of array.
  setFlagsFromString("--no-turbo-inline-array-builtins");
  setFlagsFromString("--max-inlined-bytecode-size-cumulative=200");
  // Node 20 has no quick compiler before the optimising one, and waits long before it turns to that.
  if (process.versions.node.startsWith("20.")) setFlagsFromString("--interrupt-budget=10000");
}
