// npm run bench -- [part...] [options]. docs/performance.md has the options and the method.
import { parseArgs } from "node:util";
import { citus } from "./citus.ts";
import { detection } from "./detection.ts";
import { growth } from "./growth.ts";
import { ingest, versus } from "./ingest.ts";
import { runtime } from "./offline.ts";
import { reading } from "./reading.ts";
import { gate, replaying } from "./replay.ts";
import { scale } from "./scale.ts";
import { soak } from "./soak.ts";

const PARTS = { runtime, detection, reading, replaying, gate, ingest, versus, growth, scale, soak, citus };
const OPTIONS = ["load", "corpus", "against", "data", "spans", "minutes", "rate", "rounds"];
const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    ...Object.fromEntries(OPTIONS.map((name) => [name, { type: "string" as const }])),
    split: { type: "boolean" },
  },
});

const unknown = positionals.find((name) => !(name in PARTS));
if (unknown)
  throw new Error(`There is no part named ${unknown}. There are: ${Object.keys(PARTS).join(", ")}.`);
for (const [name, part] of Object.entries(PARTS))
  if (positionals.length === 0 || positionals.includes(name)) await part(values);
