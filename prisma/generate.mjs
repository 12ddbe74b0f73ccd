// Writes the Prisma client, unless it is newer than the schema.
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const root = join(import.meta.dirname, "..");
const modified = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modified("packages/store/src/generated/client.ts") < modified("prisma/schema.prisma")) {
  execFileSync(
    process.execPath,
    [createRequire(import.meta.url).resolve("prisma/build/index.js"), "generate"],
    {
      cwd: root,
      stdio: ["ignore", "ignore", "inherit"],
      // `generate` never runs the schema engine, but downloads it unless it is pointed at some file.
      env: { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: "1" },
    },
  );
}
