import type { Delta } from "../model.ts";

const OPEN = "<think>";
const CLOSE = "</think>";

/** Parts the reasoning that some servers leave in `content` from the text after it. */
export function splitThinking(content: string): { reasoning: string; text: string } {
  const opened = content.trimStart().startsWith(OPEN);
  // Some chat templates write the opening tag themselves. A closing one that is quoted, or paired, is only talked about.
  const end = opened ? content.indexOf(CLOSE) : content.search(/(?<![`"' ])<\/think>/);
  if (!opened && (end < 0 || content.slice(0, end).includes(OPEN))) return { reasoning: "", text: content };
  const thought = content.slice(opened ? content.indexOf(OPEN) + OPEN.length : 0, end < 0 ? undefined : end);
  return { reasoning: thought.trim(), text: end < 0 ? "" : content.slice(end + CLOSE.length).trimStart() };
}

/** The same for a stream, in which a tag may be split between chunks. Call it with null at the end. */
export function thinkingSplitter(onDelta: (delta: Delta) => void): (chunk: string | null) => void {
  let state: "undecided" | Delta["type"] = "undecided";
  let held = "";
  const emit = (type: Delta["type"], length: number, skip = 0): void => {
    if (length > 0) onDelta({ type, text: held.slice(0, length) });
    held = held.slice(Math.max(length, 0) + skip);
  };
  return (chunk) => {
    held += chunk ?? "";
    if (state === "undecided") {
      const start = held.trimStart();
      if (chunk !== null && start.length < OPEN.length && OPEN.startsWith(start)) return;
      state = start.startsWith(OPEN) ? "reasoning" : "text";
      if (state === "reasoning") held = start.slice(OPEN.length);
    }
    if (state === "reasoning") {
      const end = held.indexOf(CLOSE);
      if (end < 0) return emit("reasoning", chunk === null ? held.length : held.length - CLOSE.length);
      emit("reasoning", end, CLOSE.length);
      state = "text";
    }
    emit("text", held.length);
  };
}
