import { once } from "node:events";
import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import getPort from "get-port";
import { afterAll, beforeAll, expect, test } from "vitest";
import { TASK } from "../testing/gated.ts";
import { exec, launch, project, type Server, serve, spanreel } from "../testing/product.ts";
import { provider } from "../testing/provider.ts";
import { shopModel } from "../testing/shop-model.ts";

const { PYTHON, REPLAYS = "1" } = process.env;
const HERE = import.meta.dirname;
const SET = "golden-sets/agent";
const HTTP = 'http: { path: /, body: { message: "{{turn}}", thread: "{{conversation}}" } }\n';

const AGENTS = [
  { file: "openai-agents.mjs", maker: "openai", removal: ["[issueRefund]", "[getOrder]"] },
  { file: "langgraph-service.mjs", maker: "anthropic", removal: [", issueRefund]", "]"], isService: true },
  { file: "vercel-ai.mjs", maker: "openai", removal: [", issueRefund]", "]"] },
  { file: "openai_agents_shop.py", maker: "openai", removal: ["[issue_refund]", "[get_order]"] },
  { file: "pydantic_ai_shop.py", maker: "openai", removal: [", issue_refund]", "]"] },
];

const data = project();
let server: Server;
beforeAll(async () => {
  server = await serve({}, "--data-dir", data.path("data"));
});
afterAll(async () => {
  await server.stop();
  data[Symbol.dispose]();
});

function copyOfAgents() {
  const sources = readdirSync(HERE).filter((name) => /\.(?:mjs|py)$/.test(name));
  const user = project(Object.fromEntries(sources.map((name) => [name, readFileSync(join(HERE, name))])));
  rmSync(user.path("node_modules"), { recursive: true });
  symlinkSync(join(HERE, "node_modules"), user.path("node_modules"));
  return user;
}

async function runProgram([program, file], { cwd, env }) {
  const { code, output } = await exec(program, [file], { cwd, env: { ...env, SPANREEL_TASK: TASK } });
  expect(code, output).toBe(0);
}

async function runService([program, file], { cwd, env }, turns = [TASK]) {
  const port = await getPort({ host: "127.0.0.1" });
  const service = launch(program, [file], { cwd, env: { ...env, PORT: String(port) } });
  try {
    for (const message of turns) {
      const body = JSON.stringify({ message, thread: `of-${turns.length}` });
      const post = async () => (await fetch(`http://127.0.0.1:${port}`, { method: "POST", body })).text();
      await expect.poll(post, { timeout: 120_000, interval: 200 }).toMatch(/re_\w+/);
    }
  } finally {
    service.kill();
    await once(service, "exit");
  }
}

function environmentOf(user, api) {
  return {
    ...api.env,
    ...server.env,
    LEDGER: user.path("ledger.txt"),
    OTEL_EXPORTER_OTLP_ENDPOINT: server.url,
    // @openai/agents traces nothing while this is "test".
    NODE_ENV: "production",
  };
}

test.each(AGENTS)("$file goes from a trace to a gate", async ({ file, maker, removal, isService }) => {
  await using api = await provider(shopModel);
  using user = copyOfAgents();
  const command = [file.endsWith(".py") ? PYTHON : "node", file];
  const env = environmentOf(user, api);
  const run = (...args) => spanreel(args, { cwd: user.folder, env });
  const replay = (...flags) => run("replay", "golden-sets", "--no-upload", ...flags);

  const before = (await server.get("/traces")).traces.length;
  await (isService ? runService : runProgram)(command, { cwd: user.folder, env });
  expect(user.read("ledger.txt")).toMatch(/^A-1001 80(?:\.0)?\n$/);
  rmSync(env.LEDGER);
  const traced = await server.settled();
  const [trace, ...earlier] = (await server.get("/traces")).traces;
  expect(earlier).toHaveLength(before);
  expect(trace).toMatchObject({ status: "ok", task: TASK, findings: [] });

  expect(await run("init", "--command", command.join(" "))).toMatchObject({ code: 0 });
  if (isService) appendFileSync(user.path(`${SET}/set.yaml`), HTTP);
  expect(await run("golden", "add", trace.id, "--set", SET)).toMatchObject({ code: 0 });
  for (let round = 0; round < Number(REPLAYS); round++)
    expect(await replay()).toMatchObject({ code: 0, stdout: expect.stringContaining("1 passed") });

  const restorePrompt = user.edit(file, "Be brief.", "Be thorough.");
  expect(await replay()).toMatchObject({ code: 3, stdout: expect.stringContaining("[-brief-]{+thorough+}") });
  expect(await replay("--model", `${maker}/next`)).toMatchObject({ code: 0 });
  expect(api.requests.at(-1).seen.system).toContain("Be thorough.");
  restorePrompt();

  const restoreTool = user.edit(file, ...removal);
  expect(await replay()).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("calls issue_refund here"),
  });
  restoreTool();

  expect(await replay("--model", `${maker}/worse`)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("is a write that was not expected"),
  });

  expect(existsSync(env.LEDGER)).toBe(false);
  expect(await server.settled()).toEqual(traced);
});

test("a service's traced conversation becomes one case, whose second turn is checked", async () => {
  await using api = await provider((seen) =>
    seen.model === "forgetful" && seen.said[1] ? [{ name: "issue_refund", args: {} }] : shopModel(seen),
  );
  using user = copyOfAgents();
  const options = { cwd: user.folder, env: environmentOf(user, api) };
  const replay = (...flags) => spanreel(["replay", SET, "--no-upload", ...flags], options);
  await runService(["node", "langgraph-service.mjs"], options, [TASK, "What is the reference?"]);
  await server.settled();

  await spanreel(["init", "--command", "node langgraph-service.mjs"], options);
  appendFileSync(user.path(`${SET}/set.yaml`), HTTP);
  const added = await spanreel(["golden", "add", "--conversation", "of-2", "--set", SET], options);
  expect(added).toMatchObject({ code: 0 });
  expect(await replay()).toMatchObject({ code: 0, stdout: expect.stringContaining("1 case: 1 passed") });
  expect(await replay("--model", "anthropic/forgetful")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("Turn 2"),
  });
  expect(user.read("ledger.txt")).toBe("A-1001 80\n");
});
