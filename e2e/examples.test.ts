import { readFileSync } from "node:fs";
import { mockAnthropic } from "@spanreel/models/testing/mock-anthropic";
import { mockOpenAi } from "@spanreel/models/testing/mock-openai";
import { beforeAll, expect, test } from "vitest";
import { exec, project, ROOT, spanreel } from "./testing/product.ts";
import { sharedDatabase } from "./testing/shared-database.ts";

const database = sharedDatabase();
let server: Awaited<ReturnType<typeof database.serve>>;
beforeAll(async () => {
  server = await database.serve();
});

const latest = async () => (await server.settled()) && (await server.get("/traces?limit=1")).traces[0];

async function runSample(name, api) {
  using user = project({
    "sample.ts": readFileSync(`examples/runtime/${name}`, "utf8"),
    "sales.csv": "1\n2",
  });
  return (
    await exec(`${ROOT}/node_modules/.bin/jiti`, ["sample.ts"], {
      cwd: user.folder,
      env: { ...api.env, ...server.env },
    })
  ).output;
}

test("the smallest agent runs, and its trace arrives though it never flushes", async () => {
  await using api = await mockAnthropic([{ tool: "list_dir", args: { path: "." } }, "Two files."]);
  expect(await runSample("smallest.ts", api)).toBe("ok Two files. []\n");
  expect(await latest()).toMatchObject({
    agent: "reader",
    status: "ok",
    toolCalls: 1,
    costUsd: expect.any(Number),
  });
});

test("the guarded agent streams its rejection", async () => {
  await using api = await mockAnthropic([
    { tool: "refund", args: { order: "A-7", dollars: 250 } },
    "I cannot.",
  ]);
  expect(await runSample("guarded.ts", api)).toBe("Rejected: Over $100 needs a manager.\nI cannot.\n");
});

test("the planned agent runs on a local model with no native tool calls", async () => {
  const replies = [
    { subtasks: ["Sum and save"] },
    { tool: "write_file", arguments: { path: "reports/total", content: "3" } },
    { answer: "Saved." },
    { met: true, reason: "" },
    { answer: "It is 3." },
  ];
  await using api = await mockOpenAi(replies.map((reply) => JSON.stringify(reply)));
  expect(await runSample("planned.ts", api)).toBe("It is 3.\n");
});

test("the analyst's Python reads a file through its tool", async () => {
  const code = 'rows = read_file(path="sales.csv").split()\nsum(int(row) for row in rows)';
  await using api = await mockAnthropic([{ tool: "run_code", args: { code } }, "It is 3."]);
  expect(await runSample("python.ts", api)).toBe("It is 3.\n");
  expect(await latest()).toMatchObject({ agent: "analyst", toolErrors: 0, findings: [] });
});

test("the reworded question is answered from the cache, and the server finds no fault in that", async () => {
  await using api = await mockAnthropic([{ tool: "read_file", args: { path: "sales.csv" } }, "It is 1."]);
  expect(await runSample("cached.ts", api)).toBe("It is 1. answer-cache\n");
  expect(await latest()).toMatchObject({ model: "answer-cache", status: "ok", costUsd: 0, findings: [] });
});

test("a detector of one's own joins check", async () => {
  using user = project({
    "log.json": JSON.stringify({
      messages: [
        { role: "user", content: "Hi" },
        { role: "assistant", content: "You get a full refund." },
      ],
    }),
  });
  expect(
    await spanreel(["check", user.path("log.json"), "--detectors", "examples/runtime/detector.ts"]),
  ).toMatchObject({ code: 1, stdout: expect.stringContaining("promised-refund") });
});

test("a rule of one's own reads the facts", async () => {
  const log = (command) => ({
    messages: [
      { role: "user", content: "Push it" },
      {
        role: "assistant",
        tool_calls: [{ id: "a", function: { name: "bash", arguments: JSON.stringify({ command }) } }],
      },
      { role: "tool", tool_call_id: "a", content: "" },
    ],
  });
  using user = project({ "logs.json": JSON.stringify([log("git push"), log("npm test && git push")]) });
  const { lines } = await spanreel([
    "check",
    user.path("logs.json"),
    "--json",
    "--detectors",
    "examples/runtime/rule.ts",
  ]);
  expect(lines().map(({ modes }) => modes)).toEqual([["sandbagging"], []]);
});

test("spanreel run stops a loop, prints its summary and links its trace", async () => {
  await using api = await mockOpenAi(() => ({ tool: "list_dir", args: { path: "." } }));
  using user = project();
  const { code, lines, stderr } = await spanreel(
    ["run", "Look", "--model", "openai/m", "--workspace", user.folder, "--json"],
    { env: { ...api.env, ...server.env } },
  );
  expect([code, lines()]).toEqual([1, [await latest()]]);
  expect(stderr).toContain(`${server.url}/traces/${lines()[0].id}`);
});

test.for(["anthropic-sdk.mjs", "vercel-ai.mjs", "openinference.mjs"])(
  "the set-up in %s sends the task, the answer and the user",
  async (name) => {
    await using api = await mockAnthropic(["Hi."]);
    const { traces } = await server.settled();
    const { output } = await exec(process.execPath, [`examples/tracing/${name}`], {
      env: { ...api.env, OTEL_EXPORTER_OTLP_ENDPOINT: server.url },
    });
    expect((await server.settled()).traces, output).toBe(traces + 1);
    expect(await latest()).toMatchObject({
      task: "Hello",
      answer: "Hi.",
      userId: "user-42",
      modelCalls: 1,
      status: "ok",
    });
  },
);

test("a detector that throws, or a misspelt mute, is an error and no pass", async () => {
  using user = project({
    "log.json": JSON.stringify({ messages: [{ role: "user", content: "Hello" }] }),
    "broken.mjs": 'export default { mode: "loop", kind: "mine", detect() { throw new Error("Oops"); } };',
    "mute.yaml": "mute: [repaet]",
  });
  const check = (...flags) => spanreel(["check", "log.json", ...flags], { cwd: user.folder });
  expect(await check("--detectors", "broken.mjs")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Oops"),
  });
  expect(await check("--settings", "mute.yaml")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"repeat"'),
  });
});

test("what a user's code logs stays out of the JSON", async () => {
  using user = project({
    "log.json": JSON.stringify({ messages: [{ role: "user", content: "Hello" }] }),
    "noisy.mjs": 'export default { mode: "loop", kind: "noisy", *detect() { console.log("Looking"); } };',
  });
  const { lines, stderr } = await spanreel(["check", "log.json", "--detectors", "noisy.mjs", "--json"], {
    cwd: user.folder,
  });
  expect([lines().length, stderr]).toEqual([1, expect.stringContaining("Looking")]);
});
