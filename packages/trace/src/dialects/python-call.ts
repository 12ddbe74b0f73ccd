import { asArray, asObject, isObject, type Json } from "../json.ts";

/** The arguments of a function whose whole call was recorded, as `{ args, kwargs }`. Anything else stays as it is. */
export function argumentsOfCall(input: Json | undefined): Json | undefined {
  if (!isObject(input) || !("args" in input && "kwargs" in input)) return input;
  const positional = asArray(input.args);
  return positional?.length ? { args: positional, ...asObject(input.kwargs) } : input.kwargs;
}
