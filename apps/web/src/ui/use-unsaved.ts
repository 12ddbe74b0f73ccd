import { useEffect, useState } from "react";

/** Something typed and not yet saved. It outlives a visit to another page, and the browser asks before its tab closes. */
export function useUnsaved<Value>(key: string): [Value | null, (value: Value | null) => void] {
  const [value, setValue] = useState<Value | null>(null);
  // For each tab by itself, so that two drafts of one thing do not overwrite each other.
  const stored = `spanreel-unsaved ${key}`;
  useEffect(() => setValue(JSON.parse(sessionStorage.getItem(stored) ?? "null")), [stored]);

  const hasValue = value !== null;
  useEffect(() => {
    if (!hasValue) return;
    const ask = (event: Event): void => event.preventDefault();
    addEventListener("beforeunload", ask);
    return () => removeEventListener("beforeunload", ask);
  }, [hasValue]);

  function keep(next: Value | null): void {
    setValue(next);
    if (next === null) sessionStorage.removeItem(stored);
    else sessionStorage.setItem(stored, JSON.stringify(next));
  }
  return [value, keep];
}
