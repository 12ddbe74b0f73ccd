import { useEffect, useEffectEvent } from "react";

/** Single keys that work anywhere on the page, except while the reader types or has a dialog open. */
export function useHotkeys(actions: Record<string, () => void>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const action = actions[event.key];
    const isTyping =
      event.target instanceof Element && event.target.closest("input, textarea, select, dialog[open]");
    if (!action || isTyping || event.metaKey || event.ctrlKey || event.altKey) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
}
