import { asObject, asString, dig, isObject, type Json, unwrapJson } from "../json.ts";
import type { ModelSettings } from "../step.ts";

/** Each setting, and the places where an API or an instrumentation puts it. */
const PLACES = Object.entries({
  model: [["model"], ["model_name"]],
  temperature: [["temperature"]],
  top_p: [["top_p"]],
  top_k: [["top_k"]],
  seed: [["seed"]],
  n: [["n"], ["choice.count"]],
  frequency_penalty: [["frequency_penalty"]],
  presence_penalty: [["presence_penalty"]],
  max_tokens: [["max_tokens"], ["max_completion_tokens"], ["max_output_tokens"]],
  reasoning_effort: [["reasoning_effort"], ["reasoning", "effort"], ["output_config", "effort"]],
  thinking: [["thinking", "budget_tokens"], ["thinking", "type"], ["thinking"]],
  verbosity: [["verbosity"], ["text", "verbosity"]],
}).flatMap(([name, places]) => places.map(([key = "", inner]) => ({ name, key, inner })));

/** Laid under the settings of an instrumentation that is known to record these whenever they are set. */
export const UNSET: ModelSettings = { temperature: null, top_p: null };

/** The model and the sampling settings in a request's body, or in a span's copy of it. */
export function readSettings(fields: Json | undefined): ModelSettings {
  const settings: ModelSettings = {};
  if (!isObject(fields)) return settings;
  for (const { name, key, inner } of PLACES) {
    const value = inner ? asObject(fields[key])?.[inner] : fields[key];
    if (typeof value === "string" || typeof value === "number") settings[name] ??= value;
  }
  return settings;
}

/** The one tool that a request tells the model to call, if it names one. */
export function forcedToolIn(fields: Json | undefined): string | undefined {
  const choice = unwrapJson(dig(fields, "tool_choice") ?? dig(fields, "function_call"));
  return asString(dig(choice, "function", "name") ?? dig(choice, "name") ?? dig(choice, "toolName"));
}
