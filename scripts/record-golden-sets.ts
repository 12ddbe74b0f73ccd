// Writes golden-sets/ again from the demo's scenarios and its real runs: `npm run golden`.
import { rm } from "node:fs/promises";
import { runScenarios } from "@spanreel/demo";
import * as ops from "@spanreel/demo/agents/ops";
import { addCase, openSet } from "@spanreel/replay/golden/add-case";
import type { GoldenSet } from "@spanreel/replay/golden/golden-set";
import { idOf } from "@spanreel/store/text";
import { deriveRun } from "@spanreel/trace/derive";
import { realRuns } from "../apps/cli/src/demo/real-runs.ts";

const AGENTS = "../../apps/demo/src/agents";
const sets = new Map<string, GoldenSet>();

for (const { set: name, scenario, result } of await runScenarios()) {
  const exported = Object.entries(ops).find(([, agent]) => agent === scenario.agent)?.[0];
  const agent = exported ? `${AGENTS}/ops.ts#${exported}` : `${AGENTS}/support.ts`;
  if (!sets.has(name)) await rm(`golden-sets/${name}`, { recursive: true, force: true });
  const set = sets.get(name) ?? (await openSet(`golden-sets/${name}`, agent));
  sets.set(name, set);

  const { steps } = result.run;
  const decisions = {
    guards: [...new Set(steps.flatMap((step) => (step.type === "guard" ? step.rule : [])))],
    heals: steps.flatMap((step) => (step.type === "heal" && step.outcome === "healed" ? step.strategy : [])),
  };
  // A fixed id, so that recording again changes only what has changed.
  const run = { ...result.run, id: idOf(name) + idOf(scenario.name) };
  await addCase(set, run, {
    name: scenario.name,
    asRecorded: true,
    agent: agent === set.agent ? undefined : agent,
    expect: name === "defences" ? decisions : {},
  });
}

const REAL = "golden-sets/smollm2-1.7b";
await rm(REAL, { recursive: true, force: true });
const real = await openSet(REAL);
for (const spans of realRuns()) await addCase(real, deriveRun(spans), { asRecorded: true });
