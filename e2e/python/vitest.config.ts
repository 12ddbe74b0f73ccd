import { defineConfig } from "vitest/config";

// These install Python packages, so they are `npm run check:python` and no part of `npm test`.
export default defineConfig({
  test: { include: ["e2e/python/*.check.ts"], testTimeout: 120_000, hookTimeout: 600_000 },
});
