import { resolve } from "node:path";
import { defineConfig, type UserConfig } from "tsdown";

const api = { index: "packages/sdk/src/index.ts", vitest: "packages/sdk/src/vitest.ts" };
const threads = {
  "javascript-worker": "packages/tools/src/code/javascript-worker.js",
  "python-process": "packages/tools/src/code/python-process.js",
  "python-worker": "packages/tools/src/code/python-worker.js",
  "read-worker": "apps/cli/src/reader/worker.ts",
};

/**
 * Most commands need these libraries, whose hundreds of small files would be a fifth of a short command's time. So they
 * are inlined, as the private workspaces are, and their licences are shipped with them. All others stay external.
 */
const INLINED = [
  ...["ajv", "fast-deep-equal", "fast-uri", "json-schema-traverse"],
  ...["commander", "diff", "lossless-json", "picomatch", "re2js", "unbash", "yaml", "zod"],
];

const shared: UserConfig = {
  platform: "node",
  target: "node20.19",
  fixedExtension: false,
  alias: { "@spanreel/sdk": resolve(api.index) },
  logLevel: "warn",
  checks: { pluginTimings: false },
  dts: false,
};

const packages = {
  dist: {
    cli: "apps/cli/src/main.ts",
    worker: "packages/server/src/analysis/worker.ts",
    "decoder-thread": "packages/server/src/otlp/decoder-thread.ts",
  },
  "packages/sdk/dist": { cli: "apps/cli/src/main-sdk.ts" },
};

export default defineConfig(
  Object.entries(packages).flatMap(([outDir, entry]) => [
    // `dist/web` is the web app's, which is built apart.
    {
      ...shared,
      name: "code",
      outDir,
      entry: { ...api, ...threads, ...entry },
      clean: [`${outDir}/*.js`],
      // zod is a dependency all the same, since the public types name it.
      deps: { onlyBundle: INLINED, alwaysBundle: ["zod"] },
      copy: INLINED.map((name) => ({
        from: `node_modules/${name}/LICENSE*`,
        to: `${outDir}/licences/${name}`,
      })),
    },
    {
      ...shared,
      name: "types",
      outDir,
      entry: api,
      clean: [`${outDir}/*.d.ts`],
      dts: { emitDtsOnly: true, eager: true, incremental: false, tsconfig: "tsconfig.types.json" },
    },
  ]),
);
