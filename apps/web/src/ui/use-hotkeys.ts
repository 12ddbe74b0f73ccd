import { useEffect, useEffectEvent } from "react";

/** A dialog's fields are left out, since one keeps the focus for a frame after its dialog has closed. */
const PAGE_FIELD = ":is(input, textarea, select):not(dialog *)";

/** Single keys that work anywhere on the page, except while the reader types or has a dialog open. */
export function useHotkeys(actions: Record<string, () => void>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const action = actions[event.key];
    const isTyping = event.target instanceof Element && event.target.matches(PAGE_FIELD);
    if (!action || isTyping || document.querySelector("dialog[open]")) return;
    if (event.metaKey || event.ctrlKey || event.altKey) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
}
