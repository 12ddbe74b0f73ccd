import { existsSync } from "node:fs";
import { readdir, rename, writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { messageOf, UserError } from "@spanreel/trace";
import { parseRecording, type Recording } from "./recording.ts";
import { type CaseFile, caseSchema, type SetFile, setSchema } from "./schemas.ts";
import { parseYaml, readText } from "./yaml-file.ts";

export const SET_FILE = "set.yaml";
const STRAY_DEPTH = 3;
const CASE_FILE = /^(?!\.)(.+)\.ya?ml$/i;

export interface GoldenSet extends SetFile {
  name: string;
  folder: string;
  /** By name, the file of each case. */
  cases: Map<string, string>;
}

/** A case, with its set's defaults filled in. */
export interface GoldenCase extends CaseFile {
  /** In a conversation, the first turn's. */
  task: string;
  name: string;
  path: string;
  set: GoldenSet;
  /** Null for a case that was written by hand, which a live model or a trace can still be held to. */
  recording: Recording | null;
}

/** The folder itself if it is a set, or else the sets in it. */
export async function findSetFolders(folder: string): Promise<string[]> {
  if (existsSync(join(folder, SET_FILE))) return [folder];
  const inner = (await namesIn(folder)).map((name) => join(folder, name));
  return inner.filter((path) => existsSync(join(path, SET_FILE)));
}

export async function loadSets(folders: readonly string[]): Promise<GoldenSet[]> {
  const sets: GoldenSet[] = [];
  for (const folder of folders) {
    const found = await findSetFolders(folder);
    if (found[0] !== folder) await refuseStrays(folder, found);
    if (found.length === 0)
      throw new UserError(
        `${folder} is not a golden set: it has no ${SET_FILE}. \`spanreel golden add\` makes one.`,
      );
    for (const path of found) sets.push(await loadSet(path));
  }
  return sets;
}

/** Cases that a gate passed over in silence would count as passing. */
async function refuseStrays(folder: string, sets: string[], depth = 1): Promise<void> {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (!entry.isDirectory() || sets.includes(path) || /^\.|^node_modules$/.test(entry.name)) continue;
    const names = await namesIn(path);
    if (names.includes(SET_FILE))
      throw new UserError(`The set ${path} lies too deep. Name it, or the folder that holds it.`);
    if (names.some((name) => /^set\.ya?ml$|\.recording\.json$/i.test(name)))
      throw new UserError(`${path} holds golden cases, but no file named ${SET_FILE}.`);
    if (depth < STRAY_DEPTH) await refuseStrays(path, sets, depth + 1);
  }
}

export async function loadSet(folder: string): Promise<GoldenSet> {
  const path = join(folder, SET_FILE);
  const file = parseYaml(await readText(path), path, setSchema);
  const cases = new Map<string, string>();
  for (const entry of await namesIn(folder)) {
    const name = entry === SET_FILE ? undefined : CASE_FILE.exec(entry)?.[1];
    if (name && cases.has(name)) throw new UserError(`${folder} has two files for the case ${name}.`);
    if (name) cases.set(name, join(folder, entry));
  }
  return { ...file, name: basename(resolve(folder)), folder, cases };
}

export async function loadCase(set: GoldenSet, name: string): Promise<GoldenCase> {
  const path = set.cases.get(name);
  if (!path) throw new UserError(`The set ${set.name} has no case named ${name}.`);
  const file = parseYaml(await readText(path), path, caseSchema);
  const recorded = recordingPath(set.folder, name);
  const { defaults = {} } = set;
  return {
    ...file,
    task: file.task ?? file.turns?.[0]?.task ?? "",
    name,
    path,
    set,
    agent: set.command ? undefined : (file.agent ?? set.agent),
    expect: { ...defaults.expect, ...file.expect },
    stubs: [...(file.stubs ?? []), ...(defaults.stubs ?? [])],
    ignoreArguments: { ...defaults.ignoreArguments, ...file.ignoreArguments },
    timeoutSeconds: file.timeoutSeconds ?? defaults.timeoutSeconds,
    recording: existsSync(recorded) ? parseRecording(await readText(recorded), recorded) : null,
  };
}

/** All that the user says in a case. */
export function tasksOf({ task, turns }: Pick<GoldenCase, "task" | "turns">): string[] {
  return turns?.map((turn) => turn.task) ?? [task];
}

export function recordingPath(folder: string, name: string): string {
  return join(folder, `${name}.recording.json`);
}

/** A file is never seen half written. */
export async function writeWhole(path: string, text: string): Promise<void> {
  try {
    await writeFile(`${path}.partial`, text);
    await rename(`${path}.partial`, path);
  } catch (error) {
    throw new UserError(`Cannot write ${path}: ${messageOf(error)}`);
  }
}

async function namesIn(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch((error) => {
    throw new UserError(
      `Cannot read the folder ${folder}: ${error.code === "ENOENT" ? "there is no such folder" : messageOf(error)}.`,
    );
  });
  return names.sort();
}

/** By name, the sets of a server's folder, which need not exist yet. */
export async function setFoldersIn(root: string): Promise<Map<string, string>> {
  const folders = existsSync(root) ? await findSetFolders(root) : [];
  return new Map(folders.map((folder) => [basename(folder), folder]));
}
