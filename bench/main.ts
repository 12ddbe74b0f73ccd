// npm run bench -- [part...] [--load FILE] [--corpus FOLDER]. docs/performance.md has the method.
import { parseArgs } from "node:util";
import { detection } from "./detection.ts";
import { runtime } from "./offline.ts";
import { gate, replaying } from "./replay.ts";
import { growth, ingest, scale } from "./server.ts";

const PARTS = { runtime, detection, replaying, gate, ingest, growth, scale };
const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { load: { type: "string" }, corpus: { type: "string" } },
});

const unknown = positionals.find((name) => !(name in PARTS));
if (unknown)
  throw new Error(`There is no part named ${unknown}. There are: ${Object.keys(PARTS).join(", ")}.`);
for (const [name, part] of Object.entries(PARTS))
  if (positionals.length === 0 || positionals.includes(name)) await part(values);
