import { cpSync, readFileSync, rmSync } from "node:fs";
import { SCENARIOS } from "@spanreel/demo";
import { KINDS } from "@spanreel/detect";
import { mockAnthropic } from "@spanreel/models/testing/mock-anthropic";
import { describe, expect, test } from "vitest";
import { project, spanreel } from "./testing/product.ts";

/** The repository's golden sets and the demo's agents, in a folder where they can be broken. */
function copyOfDemo() {
  const user = project();
  for (const path of ["golden-sets", "apps/demo/src"]) cpSync(path, user.path(path), { recursive: true });
  return user;
}

const OPS = "apps/demo/src/agents/ops.ts";
const TOOLS = "apps/demo/src/agents/ops-tools.ts";
const inGuarded = (setting: string) => [OPS, 'version: "2"', `version: "2", ${setting}`];

test("each kind of finding has a demo run that shows it, and no other", () => {
  expect(SCENARIOS.incidents.map(({ name }) => name).sort()).toEqual(Object.keys(KINDS).sort());
  for (const kind of Object.keys(KINDS))
    expect(readFileSync(`golden-sets/incidents/${kind}.yaml`, "utf8")).toMatch(
      new RegExp(`exactly:\\n +- ${kind}\\n  \\w`),
    );
});

describe("a planted regression gives exit 1 at its step", () => {
  test.each([
    ["a guard removed", "guard-local-path", 7, inGuarded('guards: { "local-path": false }')],
    [
      "a guard too strict",
      "heal-slow-search",
      3,
      inGuarded(
        'guards: { offline: ({ tool }) => tool.role === "web" && { action: "reject", message: "No." } }',
      ),
    ],
    [
      "a healer rule broken",
      "heal-misplaced-file",
      4,
      inGuarded('healer: { rules: { "find-file": () => () => undefined } }'),
    ],
    ["a tool renamed", "unread-pages", 3, [TOOLS, '"list_tickets"', '"get_tickets"']],
    ["a schema narrowed", "unread-pages", 3, [TOOLS, "z.int().min(1)", "z.int().min(2)"]],
    [
      "a detector muted",
      "repeat",
      3,
      [OPS, 'policy: "record"', 'policy: "record", settings: { mute: ["loop"] }'],
    ],
  ])("%s", async (_, name, step, edit) => {
    using user = copyOfDemo();
    user.edit(...edit);
    const { code, lines } = await spanreel(["replay", "golden-sets", "--case", name, "--json"], {
      cwd: user.folder,
    });
    expect([code, lines()]).toMatchObject([1, [{ case: name, verdict: "failed", step }]]);
  });
});

test("an edited prompt is stale, with exit 3, in every report", async () => {
  using user = copyOfDemo();
  user.edit("apps/demo/src/agents/support.ts", "You help", "You charm");
  const env = { GITHUB_STEP_SUMMARY: user.path("summary.md") };
  const { code, stdout } = await spanreel(["replay", "golden-sets/healthy", "--junit", "out/junit.xml"], {
    cwd: user.folder,
    env,
  });
  expect([code, stdout]).toEqual([3, expect.stringContaining("22 cases: 22 stale")]);
  expect(user.read("out/junit.xml")).toContain('tests="22" failures="22" errors="0"');
  expect(user.read("summary.md")).toContain("The system prompt has changed");
});

test("compare replays a set on two models, and exits 1 for a worse one", async () => {
  await using api = await mockAnthropic(({ native, messages }) => {
    const [id] = /A-\d+/.exec(messages[0].parts[0].content);
    if (native.body.model === "careless")
      return messages.length === 1 ? { tool: "lookup", args: {} } : "No idea.";
    return messages.length === 1 ? { tool: "get_order", args: { id } } : "Here it is.";
  });
  const { code, lines } = await spanreel(
    [
      "compare",
      "golden-sets/healthy",
      "--filter",
      "{status,price}-*",
      "--json",
      "--model",
      "anthropic/careful",
      "--model",
      "anthropic/careless",
    ],
    api,
  );
  expect([code, lines()]).toMatchObject([
    1,
    [
      {
        verdict: "worse",
        noWorse: false,
        pValue: expect.closeTo(2 / 2 ** 12),
        challenger: { malformedCalls: 12 },
      },
    ],
  ]);
});

test("init writes an agent and a set that replays, even where Spanreel is not installed", async () => {
  using user = project();
  rmSync(user.path("node_modules"), { recursive: true });
  expect((await spanreel(["init"], { cwd: user.folder })).code).toBe(0);
  expect((await spanreel(["replay", "golden-sets"], { cwd: user.folder })).stdout).toBe("1 case: 1 passed\n");
  expect((await spanreel(["init"], { cwd: user.folder })).stderr).toContain("exists already");
});
