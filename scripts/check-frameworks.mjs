// Takes an agent on each of five frameworks from a trace to a gate: `npm run check:frameworks`.
// REPLAYS=20 replays each unchanged agent 20 times.
import { execFileSync, spawnSync } from "node:child_process";
import { resolve } from "node:path";

const folder = resolve("e2e/frameworks");
const python = `${folder}/.venv/bin/python`;
const run = (program, ...args) => execFileSync(program, args, { cwd: folder, stdio: "inherit" });
run("npm", "ci", "--no-audit", "--no-fund", "--loglevel=error");
run("python3", "-m", "venv", ".venv");
run(python, "-m", "pip", "install", "-q", "--disable-pip-version-check", "-r", "requirements.txt");

const { status } = spawnSync("npx", ["vitest", "run", "--root", folder, ...process.argv.slice(2)], {
  stdio: "inherit",
  env: { ...process.env, PYTHON: python },
});
process.exitCode = status ?? 1;
