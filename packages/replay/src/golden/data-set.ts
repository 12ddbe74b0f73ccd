import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import {
  asObject,
  composed,
  type Json,
  type JsonObject,
  messageOf,
  toText,
  tryParseJson,
  UserError,
} from "@spanreel/trace";
import { createRedactor } from "@spanreel/trace/redact";
import type { AddedCase } from "./add-case.ts";
import { checkedName, slugOf } from "./case-name.ts";
import { readTable } from "./csv-table.ts";
import { type GoldenSet, writeWhole } from "./golden-set.ts";
import type { NewCaseOptions } from "./new-case.ts";
import { redactCase } from "./redact-case.ts";
import type { CaseFile } from "./schemas.ts";
import { readText, toYaml } from "./yaml-file.ts";

/** One case of a data set. The columns that mean nothing here go to the program as its metadata. */
export interface Row {
  name: string;
  task: string;
  /** A phrase that the answer holds. */
  expected: string | undefined;
  metadata: JsonObject;
}

const TABLE = /\.[ct]sv$/i;
const KNOWN_COLUMNS = ["name", "task", "expected"];
const SNIFFED_BYTES = 1 << 20;

interface Entry {
  /** Where it stands, as in "cases.csv:7". */
  place: string;
  fields: JsonObject | undefined;
}

/** A table, or JSON with a record that has a task and no run. */
export async function isDataSet(path: string): Promise<boolean> {
  if (TABLE.test(path)) return true;
  const start = await text(createReadStream(path, { end: SNIFFED_BYTES })).catch(() => "");
  const isPlain = (value: Json): boolean =>
    !Array.isArray(value) || value.every((member) => typeof member !== "object");
  return entriesIn(start, path).some(
    ({ fields = {} }) => typeof fieldOf(fields, "task") === "string" && Object.values(fields).every(isPlain),
  );
}

/** Reads every row before any is used, so that a faulty file adds nothing. */
export async function readDataSet(path: string): Promise<Row[]> {
  const records = TABLE.test(path) ? await entriesOfTable(path) : entriesIn(await readText(path), path);
  if (records.length === 0) throw new UserError(`${path} has a header, but no rows.`);
  const names = new Map<string, string>();
  const occurrences = new Map<string, number>();
  return records.map(({ place, fields }) => {
    if (!fields) throw new UserError(`${place}: this is not a JSON object.`);
    const [given, task, expected] = KNOWN_COLUMNS.map(
      (column) => toText(fieldOf(fields, column) ?? "").trim() || undefined,
    );
    if (!task) throw new UserError(`${place}: this row has no task.`);
    const occurrence = (occurrences.get(task) ?? 0) + 1;
    occurrences.set(task, occurrence);
    const hash = createHash("sha256")
      .update(`${occurrence} ${composed(task)}`)
      .digest("hex")
      .slice(0, 8);
    const name = given ? nameFrom(given) : `${slugOf(task)}-${hash}`;
    const twin = names.get(name.toLowerCase());
    if (twin) throw new UserError(`${place}: ${twin} has the name "${name}" already.`);
    names.set(name.toLowerCase(), place);
    const others = Object.entries(fields).filter(
      ([key, value]) => !KNOWN_COLUMNS.includes(plain(key)) && value !== "",
    );
    return { name, task, expected, metadata: Object.fromEntries(others) };
  });
}

/** Writes a case that has no recording yet. Like `addCase`, it overwrites none. */
export async function addRow(
  set: GoldenSet,
  { name, task, expected, metadata }: Row,
  { expect, agent, redactPersonalData }: NewCaseOptions,
): Promise<AddedCase> {
  const redactor = createRedactor({ personalData: redactPersonalData });
  const phrase = expected && { answer: { ...asObject(expect?.answer as Json), contains: expected } };
  const fields = {
    agent,
    task,
    metadata: Object.keys(metadata).length > 0 ? metadata : undefined,
    expect: expect || phrase ? { ...expect, ...phrase } : undefined,
  };
  const file = { version: 1, ...asObject(redactor.json(fields as unknown as Json)) } as CaseFile;
  const existed = set.cases.has(name);
  if (existed && redactPersonalData) await redactCase(set, name, redactor);
  const path = set.cases.get(name) ?? join(set.folder, `${name}.yaml`);
  const yaml = toYaml(file);
  if (!existed) await writeWhole(path, yaml);
  set.cases.set(name, path);
  return {
    name,
    file,
    yaml,
    recording: "",
    knownFailure: false,
    replaced: existed && !redactPersonalData ? [] : redactor.replaced(),
    path,
    existed,
  };
}

async function entriesOfTable(path: string): Promise<Entry[]> {
  const advice =
    'Put that word above the tasks, and "expected" above any phrases that the answers must hold.';
  const rows = readTable(await readBytes(path), path, "task", advice);
  return rows.map(({ line, fields }) => ({ place: `${path}:${line}`, fields }));
}

/** The members of a JSON array, or the lines of JSON Lines. */
function entriesIn(source: string, path: string): Entry[] {
  const whole = tryParseJson(source);
  if (Array.isArray(whole))
    return whole.map((member, at) => ({ place: `${path}, record ${at + 1}`, fields: asObject(member) }));
  return source
    .split(/\r\n?|\n/)
    .flatMap((line, at) =>
      line.trim() ? { place: `${path}:${at + 1}`, fields: asObject(tryParseJson(line)) } : [],
    );
}

function readBytes(path: string): Promise<Buffer> {
  return readFile(path).catch((error) => {
    throw new UserError(
      `Cannot read ${path}: ${error.code === "ENOENT" ? "there is no such file" : messageOf(error)}.`,
    );
  });
}

function nameFrom(cell: string): string {
  return checkedName(
    composed(cell)
      .match(/[\p{L}\p{N}._]+/gu)
      ?.join("-")
      .slice(0, 100) ?? cell,
  );
}

function fieldOf(fields: JsonObject, column: string): Json | undefined {
  return Object.entries(fields).find(([key]) => plain(key) === column)?.[1];
}

function plain(key: string): string {
  return key.trim().toLowerCase();
}
