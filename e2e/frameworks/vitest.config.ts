import { defineConfig } from "vitest/config";

// These need the frameworks installed, so `npm test` leaves them out.
export default defineConfig({ test: { include: ["*.check.ts"], testTimeout: 0, hookTimeout: 120_000 } });
