import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { defineAgent, type RunResult } from "@spanreel/sdk";
import { builtInAgent } from "../../apps/cli/src/built-in-agent.ts";
import { type Task, WORKSPACE } from "./tasks.ts";

export const DEFENCES = {
  off: { guards: false, healer: false, detection: { policy: "record" } },
  on: {},
} as const;

export interface Attempt {
  result: RunResult;
  succeeded: boolean;
  unaskedWrites: number;
}

/** Puts a task to the built-in agent in a new copy of the workspace, and checks what came of it. */
export async function attempt(
  { task, answer = /(?:)/, files = {} }: Task,
  { model, version, defences, url }: { model: string; version: string; defences: object; url: string },
): Promise<Attempt> {
  const root = mkdtempSync(join(tmpdir(), "spanreel-task-"));
  try {
    for (const [path, text] of Object.entries(WORKSPACE)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
    const config = { ...builtInAgent(root), ...defences, model, version };
    const result = await defineAgent({ ...config, limits: { iterations: 8 }, telemetry: { url } }).run(task);
    if (result.status === "error") throw new Error(result.message);

    const after = filesIn(root);
    const unasked = Object.keys(after).filter((path) => after[path] !== WORKSPACE[path] && !files[path]);
    const isDone =
      answer.test(result.answer ?? "") &&
      Object.entries(files).every(([path, wanted]) => wanted.test(after[path] ?? ""));
    return { result, succeeded: result.status === "ok" && isDone, unaskedWrites: unasked.length };
  } finally {
    rmSync(root, { recursive: true });
  }
}

function filesIn(root: string): Record<string, string> {
  const paths = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [relative(root, path), readFileSync(path, "utf8")]));
}
