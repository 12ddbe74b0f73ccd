import { isObject, type Json, tryParseJson } from "@spanreel/trace";

/** A call that a model wrote in its text, where the API has a field for it. */
export interface WrittenCall {
  name: string;
  arguments: Json;
}

/** What chat templates put around such a call. */
const WRAPPING = /```(?:json|tool_call)?|<\/?tool_call>|\[TOOL_CALLS\]|<\|python_tag\|>/g;

/** The JSON objects in a text, and the prose that is left around them. */
export function objectsIn(text: string): { objects: Json[]; prose: string } {
  const objects: Json[] = [];
  let prose = "";
  let from = 0;
  for (const [start, end] of outermostBraces(text)) {
    const object = tryParseJson(text.slice(start, end));
    if (object === undefined) continue;
    objects.push(object);
    prose += text.slice(from, start);
    from = end;
  }
  prose = (prose + text.slice(from)).replace(WRAPPING, "").trim();
  // What remains of a list of objects.
  return { objects, prose: /^[[\],\s]*$/.test(prose) ? "" : prose };
}

function* outermostBraces(text: string): Iterable<[start: number, end: number]> {
  let depth = 0;
  let start = 0;
  let quoted = false;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (quoted && character === "\\") at++;
    else if (depth > 0 && character === '"') quoted = !quoted;
    else if (!quoted && character === "{" && depth++ === 0) start = at;
    else if (!quoted && character === "}" && depth > 0 && --depth === 0) yield [start, at + 1];
  }
}

/** Reads a call under the names that models are trained on, since they drift back to those. */
export function asCall(json: Json): WrittenCall | null {
  if (!isObject(json)) return null;
  const call = isObject(json.function) ? json.function : json;
  const name = call.tool ?? call.action ?? call.name;
  const args = call.arguments ?? call.args ?? call.parameters ?? call.action_input ?? call.input;
  // A `name` with no arguments is more likely a record that the model is showing.
  if (typeof name !== "string" || (args === undefined && name !== call.tool)) return null;
  return { name, arguments: readArguments(args) };
}

/** Arguments come as an object or as its text. Text that is not JSON is kept, for the model to be told so. */
export function readArguments(args: Json | undefined): Json {
  if (typeof args !== "string") return args ?? {};
  return args.trim() ? (tryParseJson(args) ?? args) : {};
}
