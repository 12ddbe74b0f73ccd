import { LRUCache } from "lru-cache";

/** One map for all that is known of an object, since each entry of a weak map is dear to add and to collect. */
let memos = new WeakMap<object, unknown[]>();
let memoCount = 0;

/**
 * A live agent runs the detectors after each step, so what they work out about a step is kept with it.
 * Any further arguments count only the first time.
 */
export function memoByObject<Key extends object, Value, Rest extends unknown[] = []>(
  compute: (key: Key, ...rest: Rest) => Value,
): (key: Key, ...rest: Rest) => Value {
  const place = memoCount++;
  return (key, ...rest) => {
    let known = memos.get(key);
    if (!known) {
      known = new Array(memoCount);
      memos.set(key, known);
    }
    if (known[place] === undefined) known[place] = compute(key, ...rest);
    return known[place] as Value;
  };
}

/**
 * For a caller that goes through many runs and is done with each in turn. A weak map's entries outlast their keys
 * by a collection or two, so the garbage collector would otherwise copy all that was known of each run.
 */
export function forgetSteps(): void {
  memos = new WeakMap();
}

/** For texts that many runs share, such as a system prompt, or that a live agent reads again after each step. */
export function memoByText<Value>(compute: (text: string) => Value): (text: string) => Value {
  const known = new LRUCache<string, { value: Value }>({ max: 2000, maxSize: 4_000_000 });
  return (text) => {
    const entry = known.get(text);
    if (entry) return entry.value;
    // A text that was cut out of a longer one, such as a whole trace, would keep all of that in memory.
    const copy = structuredClone(text);
    const value = compute(copy);
    known.set(copy, { value }, { size: copy.length + 1 });
    return value;
  };
}

/** For what is dear to work out, and often never asked for. */
export function lazy<Value extends object | boolean | string | null>(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    value ??= compute();
    return value;
  };
}
