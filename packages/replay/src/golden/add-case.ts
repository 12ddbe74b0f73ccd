import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { type Run, UserError } from "@spanreel/trace";
import { type GoldenSet, loadSet, recordingPath, SET_FILE, writeWhole } from "./golden-set.ts";
import { type NewCase, type NewCaseOptions, newCase } from "./new-case.ts";
import { toYaml } from "./yaml-file.ts";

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
    const hint = agent ? "" : "# To replay your own code, name it:\n# agent: ../../src/agent.ts\n";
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
