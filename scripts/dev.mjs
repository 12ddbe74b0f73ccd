// Next reloads the pages by itself. Any other change is bundled again, and the server restarts.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { watch } from "node:fs";

const serve = () =>
  spawn(
    process.execPath,
    ["dist/cli.js", "serve", "--dev", "--demo", "--golden-sets", "golden-sets", ...process.argv.slice(2)],
    { stdio: "inherit" },
  );

let server = serve();
let pending = Promise.resolve();
let timer;

async function rebuild() {
  const [status] = await once(spawn("tsdown --filter code", { shell: true, stdio: "inherit" }), "exit");
  if (status !== 0) return;
  if (server.kill()) await once(server, "exit");
  server = serve();
}

for (const folder of ["packages", "apps/cli", "apps/demo"]) {
  watch(folder, { recursive: true }, (_, file) => {
    if (!/(?:^|[\\/])src[\\/]/.test(file ?? "") || file.includes(".test.")) return;
    clearTimeout(timer);
    timer = setTimeout(() => {
      pending = pending.then(rebuild);
    }, 200);
  });
}

for (const signal of ["SIGINT", "SIGTERM"]) {
  process.on(signal, async () => {
    if (server.kill()) await once(server, "exit");
    process.exit();
  });
}
