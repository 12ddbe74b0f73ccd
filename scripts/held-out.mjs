import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";

const hashOf = (task) => createHash("sha256").update(String(task)).digest("hex");

/**
 * Parts a gzipped file of chat logs by `metadata.task`, so that a task's trials stay together. Every third task, in
 * the order of their hashes, is held out: score those runs, but do not read them while you work on the rules.
 */
export function splitByTask(file) {
  const runs = gunzipSync(readFileSync(file)).toString().trim().split("\n").map(JSON.parse);
  const tasks = [...new Set(runs.map(({ metadata }) => hashOf(metadata.task)))].sort();
  const held = new Set(tasks.filter((_, position) => position % 3 === 1));
  const isHeld = ({ metadata }) => held.has(hashOf(metadata.task));
  return { heldOut: runs.filter(isHeld), development: runs.filter((run) => !isHeld(run)) };
}
