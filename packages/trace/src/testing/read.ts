import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { readRuns } from "../files/index.ts";

/** Writes files into a new folder, and reads the ones that are named, or else the folder. */
export async function readFiles(files: Record<string, string | Buffer>, ...named: string[]) {
  const folder = mkdtempSync(join(tmpdir(), "spanreel-files-"));
  const found = { runs: [], problems: [], skipped: [] };
  const into = (list) => (text) => list.push(text.replace(`${folder}/`, ""));
  try {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content);
    }
    const paths = named.length > 0 ? named.map((name) => join(folder, name)) : [folder];
    for await (const run of readRuns(paths, {
      onProblem: into(found.problems),
      onSkipped: into(found.skipped),
    }))
      found.runs.push(run);
    return found;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export const readFile = (content: string | Buffer) => readFiles({ file: content }, "file");
