// Builds whatever has changed, with the tools' telemetry off. It writes to standard error, so that
// `npm pack` still prints only the tarball's name.
import { spawnSync } from "node:child_process";

const env = {
  ...process.env,
  TURBO_TELEMETRY_DISABLED: "1",
  NEXT_TELEMETRY_DISABLED: "1",
  CHECKPOINT_DISABLE: "1",
};
console.error("Building what has changed…");
const { status } = spawnSync("turbo run stage --output-logs=errors-only", {
  shell: true,
  stdio: ["ignore", 2, 2],
  env,
});
process.exit(status ?? 1);
