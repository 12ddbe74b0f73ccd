import { type ChangeEvent, useEffect, useEffectEvent, useState } from "react";

export interface Draft {
  value: string;
  onChange: (event: ChangeEvent<HTMLInputElement>) => void;
}

const PAUSE_MS = 300;

/** Props for a text field whose value is committed once the typing pauses. */
export function useDraft(committed: string | null, commit: (value: string | null) => void): Draft {
  const [draft, setDraft] = useState<string | null>(null);
  const finish = useEffectEvent((text: string) => {
    commit(text || null);
    setDraft(null);
  });
  useEffect(() => {
    if (draft === null) return;
    const timer = setTimeout(() => finish(draft), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft]);
  return { value: draft ?? committed ?? "", onChange: (event) => setDraft(event.target.value) };
}
