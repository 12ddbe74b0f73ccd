import { LRUCache } from "lru-cache";

/** A live agent runs the detectors after each step, so what they work out about a step is kept with it. */
export function memoByObject<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Value;
  };
}

/** For texts that many runs share, such as a system prompt. */
export function memoByText<Value>(compute: (text: string) => Value): (text: string) => Value {
  const known = new LRUCache<string, { value: Value }>({ max: 2000, maxSize: 4_000_000 });
  return (text) => {
    const entry = known.get(text);
    if (entry) return entry.value;
    const value = compute(text);
    known.set(text, { value }, { size: text.length + 1 });
    return value;
  };
}

/** For what is dear to work out, and often never asked for. */
export function lazy<Value extends object | boolean>(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    value ??= compute();
    return value;
  };
}
