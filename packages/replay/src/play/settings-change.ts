import type { ModelSettings } from "@spanreel/trace";
import type { WordChange } from "../result.ts";

type Value = ModelSettings[string] | undefined;

/** What the APIs assume, and repeat in their replies, where a request sets nothing. */
const DEFAULTS: ModelSettings = { temperature: 1, top_p: 1, n: 1, frequency_penalty: 0, presence_penalty: 0 };

/** The first difference between the model and the sampling settings of two requests. */
export function settingsChange(
  was: ModelSettings,
  now: ModelSettings,
  isFromTrace: boolean,
): { what: string; diff: WordChange[] } | null {
  const name = Object.keys({ ...was, ...now }).find((key) => {
    // A trace may lack a setting, or hold one that the framework dropped, or that the provider filled in.
    if (isFromTrace && (was[key] === undefined || now[key] === undefined)) return false;
    if (isFromTrace && key === "model") return !mayBeOneModel(String(was[key]), String(now[key]));
    return (was[key] ?? DEFAULTS[key]) !== (now[key] ?? DEFAULTS[key]);
  });
  if (name === undefined) return null;
  const shown = (value: Value): string => String(value ?? "(not set)");
  return {
    what: name === "model" ? "The model" : `The setting ${name}`,
    diff: [
      { change: "same", text: `${name}: ` },
      { change: "removed", text: shown(was[name]) },
      { change: "added", text: shown(now[name]) },
    ],
  };
}

/** A trace may name the dated model that answered, where the program asks for its alias, or add its provider. */
function mayBeOneModel(traced: string, asked: string): boolean {
  const alias = asked.replace(/-latest$/, "");
  const undated = traced.replace(/-(?:\d{4}-\d\d-\d\d|\d{8}|\d{4})$/, "");
  return [traced, undated].some((name) =>
    [asked, alias].some((wanted) => name === wanted || name.endsWith(`/${wanted}`)),
  );
}
