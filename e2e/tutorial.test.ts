import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import getPort from "get-port";
import { expect, onTestFinished, test } from "vitest";
import { CLI, exec, launch, project, serve } from "./testing/product.ts";

test("the tutorial's commands give what it shows", async () => {
  const port = String(await getPort({ host: "127.0.0.1" }));
  const page = readFileSync("docs/tutorial.md", "utf8").replaceAll("8090", port);
  const [start, model, ...steps] = [...page.matchAll(/^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?/gms)];
  expect(start[1]).toBe("npm start\n");

  const user = project();
  cpSync("examples/tutorial", user.path("examples/tutorial"), { recursive: true });
  mkdirSync(user.path("node_modules/.bin"));
  symlinkSync(CLI, user.path("node_modules/.bin/spanreel"));
  const server = await serve({}, "--data-dir", user.path("data"));
  const scripted = launch("bash", ["-c", `exec ${model[1]}`], { cwd: user.folder });
  onTestFinished(async () => {
    scripted.kill();
    await server.stop();
    user[Symbol.dispose]();
  });
  await once(scripted.stdout, "data");

  // Each step runs in a shell of its own, which is given what the earlier ones set.
  const env = { ...server.env, OTEL_EXPORTER_OTLP_ENDPOINT: server.url, npm_config_offline: "true" };
  let setUp = "";
  for (const [, commands, shown = ""] of steps) {
    const { code, output } = await exec("bash", ["-ec", setUp + commands], { cwd: user.folder, env });
    expect(code, output).toBe(shown.includes("stale") ? 3 : 0);
    for (const line of shown.split("\n")) expect(output).toContain(line);
    setUp += commands.match(/^(?:cd|export) .*\n/gm)?.join("") ?? "";
    await server.settled();
  }
  const { traces } = await server.get("/traces");
  expect(traces).toMatchObject([{ agent: "shop", findings: [{ kind: "false-success" }] }]);
});
