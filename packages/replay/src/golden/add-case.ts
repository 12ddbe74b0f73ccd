import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { type Run, UserError } from "@spanreel/trace";
import { createRedactor } from "@spanreel/trace/redact";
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
import { casesMadeFrom, redactCase, redactName } from "./redact-case.ts";
import { readText, toYaml } from "./yaml-file.ts";

export interface AddedCase extends NewCase {
  path: string;
  /** The set had this run's case already, and `replaced` is then what was redacted in its files just now. */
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

/**
 * Never overwrites a case, which someone may have edited. If personal data is to be redacted, it is also taken out of
 * the cases that were made from this run before.
 */
export async function addCase(set: GoldenSet, run: Run, options: NewCaseOptions = {}): Promise<AddedCase> {
  const made = newCase(run, set, options);
  const redactor = createRedactor({ personalData: true, secrets: options.secrets });
  const earlier = options.redactPersonalData ? await casesMadeFrom(set, run.id) : [];
  for (const name of earlier) await redactName(await redactCase(set, name, redactor), redactor);

  // A name starts with words of the task, which differ once they are redacted.
  const ending = options.name ? null : made.name.slice(made.name.lastIndexOf(`-${run.id.slice(0, 8)}`));
  const name = set.cases.has(made.name) ? made.name : await twinOf(set, run, ending);
  const existing = name && set.cases.get(name);
  if (existing && options.name && !earlier.includes(name))
    throw new UserError(`${existing} exists already. Choose another name, or delete it.`);
  if (existing) return { ...made, name, path: existing, existed: true, replaced: redactor.replaced() };

  const path = join(set.folder, `${made.name}.yaml`);
  await writeWhole(recordingPath(set.folder, made.name), made.recording);
  await writeWhole(path, made.yaml);
  set.cases.set(made.name, path);
  return { ...made, path, existed: false };
}

async function twinOf(set: GoldenSet, run: Run, ending: string | null): Promise<string | undefined> {
  const isAlike = (name: string): boolean => ending !== null && name.endsWith(ending);
  return [...set.cases.keys()].some(isAlike) ? (await casesMadeFrom(set, run.id)).find(isAlike) : undefined;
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
