// Takes an agent on each of five frameworks from a trace to a gate: `npm run check:frameworks`.
// REPLAYS=20 replays each unchanged agent 20 times.
import { execFileSync, spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { pythonWith } from "./python-environment.mjs";

const folder = resolve("e2e/frameworks");
execFileSync("npm", ["ci", "--no-audit", "--no-fund", "--loglevel=error"], { cwd: folder, stdio: "inherit" });
const python = pythonWith(`${folder}/requirements.txt`, `${folder}/.venv`);

const { status } = spawnSync("npx", ["vitest", "run", "--root", folder, ...process.argv.slice(2)], {
  stdio: "inherit",
  env: { ...process.env, PYTHON: python },
});
process.exitCode = status ?? 1;
