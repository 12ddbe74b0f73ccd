import { canonicalJson, type ToolCall, tryParseJson } from "@spanreel/trace";
import type { Masks } from "../masks/masks.ts";

/** Whether what a program sent its model of a tool's result is as good as the recorded result. */
export function isAsRecorded(
  { result, shown, outcome }: Pick<ToolCall, "result" | "shown" | "outcome">,
  live: string,
  masks: Masks,
): boolean {
  if (result === null) return true;
  const pairs = [[shown ?? result, live] as const, [tidied(result), tidied(live)] as const];
  const alike = pairs.find(([was, now]) => masks.areAlike(was, now));
  if (alike) return masks.compare(...alike) === null;
  // A trace may hold only the exception, which the framework wraps in words of its own for the model.
  return outcome === "error" && shown === undefined && live.includes(result);
}

/** A trace and a request may write the same JSON in different ways. */
function tidied(text: string): string {
  const value = tryParseJson(text);
  return typeof value === "string" ? value : value === undefined ? text : canonicalJson(value);
}
