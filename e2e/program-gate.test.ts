import { describe, expect, test } from "vitest";
import { gated, TASK } from "./testing/gated.ts";
import { shopModel } from "./testing/shop-model.ts";

const HANDOFF = "transfer_to_billing";
const MODELS = { chat: "openai", responses: "openai", messages: "anthropic" };

describe.each([
  ["chat", ""],
  ["chat", "streamed"],
  ["messages", ""],
  ["messages", "streamed"],
  ["responses", ""],
  ["responses", "streamed"],
])("a program on %s %s", (API, STREAM) => {
  test("is recorded once, and then only its handoff runs, whichever model answers", async () => {
    const shop = await gated({ env: { API, STREAM } });
    expect((await shop.record()).ran).toEqual(["get_order", "get_policy", HANDOFF, "issue_refund"]);
    const answer = shop.read("answer.txt");

    expect(await shop.replay()).toMatchObject({
      verdict: "passed",
      ran: [HANDOFF],
      toolsNotRun: ["get_order", "get_policy", "issue_refund"],
      lacking: [],
    });
    expect([shop.read("answer.txt"), shop.api.requests]).toEqual([answer, []]);

    // The provider refuses a history with a gap, and the model refunds only if it is shown the hidden quote.
    shop.edit("shop.mjs", "up to $100", "up to $200");
    for (const name of Object.values(MODELS).slice(1)) {
      expect(await shop.replay("--model", `${name}/next`, "--live-tools", "get_policy")).toMatchObject({
        verdict: "passed",
        ran: ["get_policy", HANDOFF],
      });
      expect(shop.read("answer.txt")).toBe(answer);
      expect(shop.api.requests.at(-1).seen).toMatchObject({
        model: "next",
        system: expect.stringContaining("$200"),
      });
    }
    expect(await shop.replay("--model", `${MODELS[API]}/worse`)).toMatchObject({
      code: 1,
      ran: [HANDOFF],
      message: expect.stringMatching(/"amount":800.* is a write that was not expected/),
    });
  });
});

test("an edit to a prompt, a tool, the model or a setting is stale, and shows its words", async () => {
  const shop = await gated();
  await shop.record();
  for (const [from, to, shown] of [
    ["up to $100", "up to $200", "You refund up to $[-100-]{+200+} for damaged goods."],
    [
      "function: { name, parameters }",
      'function: { name, parameters, description: "Use it." }',
      "{+Use it. +}",
    ],
    ['"gpt-5-mini"', '"gpt-5"', "model: [-gpt-5-mini-]{+gpt-5+}"],
    ["temperature: 0.2", "temperature: 0.9", "temperature: [-0.2-]{+0.9+}"],
    ["content: task }", 'content: "Hurry." }, { role: "user", content: task }', "{+Hurry.↵+}Order"],
  ]) {
    const undo = shop.edit("shop.mjs", from, to);
    const { code, stdout } = await shop.run("replay", ".", "--markdown", "report.md");
    expect([code, stdout, shop.read("report.md")]).toEqual([
      3,
      ...[1, 2].map(() => expect.stringContaining(shown)),
    ]);
    undo();
  }
  const { stdout } = await shop.run("replay", ".");
  expect(stdout).toMatch(/their code did not run: get_order, get_policy, issue_refund\./);
  expect(stdout).toMatch(/masked.*\bdates? \(such as 20/);
});

test("a tool or a handoff that is gone fails", async () => {
  const shop = await gated();
  await shop.record();
  for (const [from, to, name] of [
    ['["issue_refund"]', '["get_policy"]', "issue_refund"],
    [`, "${HANDOFF}"]`, "]", HANDOFF],
  ]) {
    const undo = shop.edit("shop.mjs", from, to);
    expect(await shop.replay()).toMatchObject({
      code: 1,
      message: expect.stringContaining(`calls ${name} here`),
    });
    undo();
  }
});

test("--only stale takes just those cases, and --update leaves them passing", async () => {
  const shop = await gated();
  await shop.record();
  shop.edit("shop.mjs", "up to $100", "up to $200");
  await shop.run("record", "Refund A-1001, please.", "--set", ".", "--name", "other");
  const updated = await shop.run(
    "replay",
    ".",
    "--only",
    "stale",
    "--model",
    "openai/next",
    "--update",
    "--json",
  );
  expect([updated.lines().map((line) => line.case), updated.ran]).toEqual([
    ["case"],
    expect.not.arrayContaining(["issue_refund"]),
  ]);
  expect(await shop.run("replay", ".", "--only", "stale,failed")).toMatchObject({
    code: 0,
    stderr: "No case is stale or failed.\n",
  });

  shop.edit("shop.mjs", "You leave", "You pass");
  expect((await shop.run("record", "--set", ".", "--only", "stale")).stdout).toBe("case.yaml\nother.yaml\n");
  expect((await shop.run("replay", ".")).code).toBe(0);
});

test("a live tool's fresh id is carried into later replies, but its amount is not masked", async () => {
  const shop = await gated({ set: "liveTools: [get_order, issue_refund]" });
  await shop.record();
  const recorded = shop.read("answer.txt");
  expect(await shop.replay()).toMatchObject({
    verdict: "passed",
    ran: ["get_order", HANDOFF, "issue_refund"],
  });
  expect(shop.read("answer.txt")).toMatch(/refund is re_\w{16}/);
  expect(shop.read("answer.txt")).not.toBe(recorded);
  expect((await shop.replay("--model", "openai/next")).verdict).toBe("passed");
  shop.edit("shop.mjs", "total: 80", "total: 90");
  expect(await shop.replay()).toMatchObject({ verdict: "failed", step: 3 });
});

test("an id that a live model makes up for a write is not masked", async () => {
  const script = (seen) =>
    JSON.parse(
      JSON.stringify(shopModel(seen)).replace(/qt_\w+/, (id) =>
        seen.model === "next" ? "qt_0a1b2c3d4e5f6a7b" : id,
      ),
    );
  const shop = await gated({ script });
  await shop.record();
  expect(await shop.replay("--model", "openai/next")).toMatchObject({ verdict: "failed" });
});

test("with runsRealTools, a stale case, a changed result or an unexpected write stops before the reply", async () => {
  const shop = await gated({ set: "runsRealTools: true" });
  const { ran } = await shop.record();
  expect(await shop.replay()).toMatchObject({ verdict: "passed", ran, toolsNotRun: [] });
  expect(await shop.replay("--model", "openai/worse")).toMatchObject({
    verdict: "failed",
    ran: ran.slice(0, 3),
  });
  for (const [file, from, to, verdict, count] of [
    ["shop.mjs", "You leave", "You pass", "stale", 0],
    ["shop.mjs", "up to $100", "up to $200", "stale", 3],
    ["shop.mjs", "total: 80", "total: 90", "failed", 2],
    ["shop.mjs", '["issue_refund"]', '["get_policy"]', "failed", 3],
    ["case.yaml", "amount: 80", "amount: 8", "failed", 3],
  ]) {
    const undo = shop.edit(file, from, to);
    expect(await shop.replay()).toMatchObject({ verdict, ran: ran.slice(0, count) });
    undo();
  }
});

test("a call is no handoff for its name, and `handoffs` names one that a recording does not show", async () => {
  const shop = await gated({
    script: ({ results }) => (results[0] ? "Billing has you now." : [{ name: HANDOFF, args: { amount: 5 } }]),
  });
  shop.edit("shop.mjs", "agent = AGENTS.billing", "agent = AGENTS.triage");
  await shop.record();
  expect(await shop.replay()).toMatchObject({ verdict: "passed", ran: [] });
  shop.configure(`handoffs: [${HANDOFF}]`);
  expect(await shop.replay()).toMatchObject({ verdict: "passed", ran: [HANDOFF] });
});

test("a recording that ends on a write does not pass it on", async () => {
  const shop = await gated();
  shop.edit(
    "shop.mjs",
    "    answer(calls",
    '    if (calls[0].name === "issue_refund") return "";\n    answer(calls',
  );
  await shop.record();
  expect(await shop.replay()).toMatchObject({ verdict: "passed", ran: [HANDOFF] });
});

test("calls made in parallel are matched by what they hold, in whatever order they come", async () => {
  const main = `import { converse } from "./shop.mjs";
    import { writeFileSync } from "node:fs";
    import { setTimeout } from "node:timers/promises";
    const delays = [0, 300, 600];
    const ask = async (colour, at) => colour + ": " + (await setTimeout(delays[at]).then(() => converse("Is it " + colour + "?")));
    writeFileSync("answer.txt", (await Promise.all(["red", "green", "blue"].map(ask))).join());`;
  const script = ({ said: [task], results }) =>
    results[0] ? `I know. ${task}` : [{ name: "get_policy", args: { task } }];
  const shop = await gated({ main, script, set: "liveTools: [get_policy]" });
  await shop.record();
  const answer = shop.read("answer.txt");
  for (const [delays, set] of [
    ["[600, 300, 0]", "liveTools: [get_policy]"],
    ["[300, 0, 0]", ""],
  ]) {
    shop.edit("main.mjs", /\[\d.*\]/, delays);
    shop.configure(set);
    expect([(await shop.replay()).verdict, shop.read("answer.txt")]).toEqual(["passed", answer]);
  }
});

test("a loop inside a sub-agent is a known failure, which a live model mends once the sub-agent runs", async () => {
  const script = ({ model, said: [task], results }) => {
    if (task === TASK)
      return results[0] ? "It is refundable." : [{ name: "get_order", args: { ask: "Find the policy" } }];
    return results.length < (model === "next" ? 1 : 6)
      ? [{ name: "get_policy", args: {} }]
      : "Refunds are allowed.";
  };
  const shop = await gated({ script });
  shop.edit("shop.mjs", /get_order: .*/, 'get_order: () => converse("Find the policy"),');
  shop.edit(
    "shop.mjs",
    /answer\(calls.map.*/,
    "answer(await Promise.all(calls.map(async ({ id, name }) => ({ id, text: await TOOLS[name]() }))));",
  );
  expect((await shop.record()).stdout).toContain("a known failure");
  expect(await shop.replay()).toMatchObject({ verdict: "known", ran: [] });
  expect(await shop.replay("--model", "openai/next")).toMatchObject({ verdict: "failed" });
  shop.configure("liveTools: [get_order]");
  expect(await shop.replay()).toMatchObject({ verdict: "known", ran: ["get_order"] });
  expect(await shop.replay("--model", "openai/next", "--update")).toMatchObject({ verdict: "passed" });
  expect(await shop.replay()).toMatchObject({ verdict: "passed" });
});

test("--stepwise and --from-step see the hidden rounds too", async () => {
  const shop = await gated({ env: { API: "responses" } });
  await shop.record();
  expect(await shop.replay("--model", "openai/next", "--stepwise")).toMatchObject({ verdict: "passed" });
  expect(await shop.replay("--model", "openai/worse", "--stepwise")).toMatchObject({
    verdict: "failed",
    step: 7,
  });
  expect(await shop.replay("--model", "openai/next", "--from-step", "7")).toMatchObject({
    verdict: "passed",
  });
  expect(shop.api.requests).toHaveLength(2);
});

test("a live model is not let loose on a remote MCP server", async () => {
  const shop = await gated({ env: { API: "responses" } });
  shop.edit(
    "shop.mjs",
    /instructions,\s+tools,/,
    'instructions, tools: [...tools, { type: "mcp", name: "", server_label: "bank" }],',
  );
  await shop.record();
  expect(await shop.replay("--model", "openai/next")).toMatchObject({
    code: 2,
    message: expect.stringContaining("MCP server bank"),
  });
  expect(shop.api.requests).toEqual([]);
});
