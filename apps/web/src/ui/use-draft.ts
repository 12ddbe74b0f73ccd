import { type ChangeEvent, useEffect, useEffectEvent, useState } from "react";

export interface Draft {
  value: string;
  onChange: (event: ChangeEvent<HTMLInputElement>) => void;
}

const PAUSE_MS = 300;

/** Props for a text field whose value is committed once the typing pauses. */
export function useDraft(committed: string | null, commit: (value: string | null) => void): Draft {
  const [draft, setDraft] = useState<string | null>(null);
  const [typed, setTyped] = useState("");
  const finish = useEffectEvent((text: string) => {
    commit(text || null);
    setTyped(text);
    setDraft(null);
  });
  useEffect(() => {
    if (draft === null) return;
    const timer = setTimeout(() => finish(draft), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft]);
  // What is committed may be trimmed, though the typist is only between two words.
  const settled = typed.trim() === committed ? typed : committed;
  return { value: draft ?? settled ?? "", onChange: (event) => setDraft(event.target.value) };
}
