import { readFile } from "node:fs/promises";
import { readTable } from "@spanreel/replay/golden/csv-table";
import {
  isObject,
  type Json,
  type JsonObject,
  messageOf,
  parseJson,
  toText,
  UserError,
} from "@spanreel/trace";

/** What a team says of one run. */
export interface Label {
  /** The file and line, for messages. */
  place: string;
  /** By names in lower case. */
  fields: JsonObject;
}

const ADVICE = "Put that word above the runs' ids.";
const YES = /^(?:true|yes|y|1(?:[.,]0+)?)$/i;
const NO = /^(?:false|no|n|0(?:[.,]0+)?)$/i;

/** The labels in a CSV, JSON or JSON Lines file, by the id of their run. */
export async function readLabels(path: string): Promise<Map<string, Label>> {
  const bytes = await readFile(path).catch((error: unknown) => {
    throw new UserError(`Cannot read the labels in ${path}: ${messageOf(error)}`);
  });
  const rows = /\.(?:csv|tsv)$/i.test(path)
    ? readTable(bytes, path, "id", ADVICE).map(({ line, fields }) => ({ place: `${path}:${line}`, fields }))
    : recordsIn(new TextDecoder().decode(bytes), path);

  const labels = new Map<string, Label>();
  for (const { place, fields: given } of rows) {
    const entries = Object.entries(isObject(given) ? given : {});
    const fields = Object.fromEntries(entries.map(([name, value]) => [name.toLowerCase(), value]));
    const id = toText(fields.id ?? "");
    if (id === "") throw new UserError(`${place}: this label has no "id".`);
    const earlier = labels.get(id);
    if (earlier) throw new UserError(`${place}: the run ${id} already has a label, at ${earlier.place}.`);
    labels.set(id, { place, fields });
  }
  if (labels.size === 0) throw new UserError(`There is no label in ${path}.`);
  return labels;
}

function recordsIn(text: string, path: string): { place: string; fields: Json }[] {
  const parse = (json: string, place: string): Json => {
    try {
      return parseJson(json);
    } catch (error) {
      throw new UserError(
        `${place} is not JSON (${messageOf(error)}). Labels go in CSV, JSON Lines or a JSON array.`,
      );
    }
  };
  const whole = text.trimStart().startsWith("[") ? parse(text, path) : null;
  if (Array.isArray(whole)) return whole.map((fields, at) => ({ place: `${path}, item ${at + 1}`, fields }));
  return text.split(/\r\n?|\n/).flatMap((line, at) => {
    const place = `${path}:${at + 1}`;
    return line.trim() === "" ? [] : { place, fields: parse(line, place) };
  });
}

/**
 * Whether the run has this fault, by the first of `names` that its label has, or else by `passed`. Null if that is
 * left empty, or if there is none.
 */
export function hasFault(label: Label, names: readonly string[]): boolean | null {
  const name = names.map((one) => one.toLowerCase()).find((one) => Object.hasOwn(label.fields, one));
  if (name) return answerIn(label, name);
  const passed = answerIn(label, "passed");
  return passed === null ? null : !passed;
}

function answerIn({ place, fields }: Label, name: string): boolean | null {
  const text = toText(fields[name] ?? "").trim();
  if (text === "") return null;
  if (YES.test(text) || NO.test(text)) return YES.test(text);
  throw new UserError(
    `${place}: "${name}" is ${JSON.stringify(text)}. Write true or false, or leave it empty.`,
  );
}
