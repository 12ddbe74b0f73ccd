import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@spanreel/sdk": resolve("packages/sdk/src/index.ts") } },
  test: {
    include: ["{packages,apps}/*/src/**/*.test.ts", "e2e/**/*.test.ts", "examples/**/*.test.ts"],
    // Tests start real servers, databases and browsers. The limit only catches a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Most of the time is spent waiting for other processes, so a small machine can take a worker for each core.
    maxWorkers: Math.min(availableParallelism(), 4),
    expect: { poll: { timeout: 60_000 } },
  },
});
