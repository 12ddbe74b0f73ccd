import { existsSync } from "node:fs";
import { defineConfig } from "tsdown";

const worker = "packages/server/src/analysis/worker.ts";

/** Workspaces are private and inlined; whatever the root package depends on stays external. */
export default defineConfig({
  entry: {
    cli: "apps/cli/src/main.ts",
    index: "packages/sdk/src/index.ts",
    ...(existsSync(worker) && { worker }),
  },
  platform: "node",
  target: "node20.19",
  fixedExtension: false,
  dts: false,
});
