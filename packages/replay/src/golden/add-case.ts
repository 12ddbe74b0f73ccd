import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { type Run, UserError } from "@spanreel/trace";
import { parseDocument } from "yaml";
import {
  type GoldenCase,
  type GoldenSet,
  loadSet,
  recordingPath,
  SET_FILE,
  writeWhole,
} from "./golden-set.ts";
import { type NewCase, type NewCaseOptions, newCase } from "./new-case.ts";
import { readText, toYaml } from "./yaml-file.ts";

export interface AddedCase extends NewCase {
  path: string;
  /** The set had this run's case already, and it was left as it is. */
  existed: boolean;
}

/** The set in a folder, which is made if there is none. `agent` is a path from that folder. */
export async function openSet(folder: string, agent?: string): Promise<GoldenSet> {
  const path = join(folder, SET_FILE);
  if (!existsSync(path)) {
    await mkdir(folder, { recursive: true });
    const hint = agent
      ? ""
      : "# To replay your own code, name its program, or an agent on Spanreel's runtime:\n# command: [python3, ../../agent.py]\n# agent: ../../src/agent.ts\n";
    await writeWhole(path, toYaml({ version: 1, agent }) + hint);
  }
  return loadSet(folder);
}

/** Never overwrites a case, which someone may have edited. */
export async function addCase(set: GoldenSet, run: Run, options: NewCaseOptions = {}): Promise<AddedCase> {
  const made = newCase(run, set, options);
  const path = set.cases.get(made.name) ?? join(set.folder, `${made.name}.yaml`);
  const existed = set.cases.has(made.name);
  if (existed && options.name)
    throw new UserError(`${path} exists already. Choose another name, or delete it.`);
  if (!existed) {
    await writeWhole(recordingPath(set.folder, made.name), made.recording);
    await writeWhole(path, made.yaml);
    set.cases.set(made.name, path);
  }
  return { ...made, path, existed };
}

/**
 * Makes a run the recording of a case that is there already. The case keeps all that it says, comments too. At its first
 * recording it gains the expectations of a new case, and it is a known failure only if this run fails them.
 */
export async function addRecording(
  golden: GoldenCase,
  run: Run,
  options: NewCaseOptions,
): Promise<AddedCase> {
  const { set, name, path, expect, turns, ignoreArguments, recording } = golden;
  const redactPersonalData = options.redactPersonalData || recording?.redactsPersonalData;
  const made = newCase(run, set, {
    ...options,
    name,
    expect,
    turns,
    ignoreArguments,
    redactPersonalData,
    agent: golden.agent,
  });
  const document = parseDocument(await readText(path), { intAsBigInt: true });
  const places = [
    { at: ["expect"], had: expect, has: made.file.expect },
    ...(made.file.turns ?? []).map((turn, number) => ({
      at: ["turns", number, "expect"],
      had: turns?.[number]?.expect,
      has: turn.expect,
    })),
  ];
  for (const { at, had = {}, has = {} } of recording ? [] : places) {
    for (const [key, value] of Object.entries(has))
      if (value !== undefined && !(key in had)) document.setIn([...at, key], value);
  }
  if (made.knownFailure) document.set("knownFailure", true);
  else document.delete("knownFailure");
  await writeWhole(recordingPath(set.folder, name), made.recording);
  await writeWhole(path, document.toString({ lineWidth: 0 }));
  return { ...made, path, existed: false };
}
