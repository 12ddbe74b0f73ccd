import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { scriptedModel } from "@spanreel/models";
import { reject, tool } from "@spanreel/runtime";
import { chatLogToSpans } from "@spanreel/trace/chat-log";
import { deriveRun } from "@spanreel/trace/derive";
import { agent, asked, chat, said, span, toolRun } from "@spanreel/trace/testing/spans";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { addCase, openSet } from "./golden/add-case.ts";
import { Budget } from "./play/budget.ts";
import { replay as replayAll } from "./replay.ts";
import { toJunit } from "./reports/junit.ts";
import { toMarkdown } from "./reports/markdown.ts";
import { call, stage, tempFolder } from "./testing/stage.ts";

const [read, save] = [call("read", { path: "notes" }), call("save", { path: "copy", text: "the notes" })];
const GOOD = [read, save, "I saved a copy."];
const LOOP = [read, read, read, read, "Hm."];
const recordOnly = { config: { detection: { policy: "record" } } };

describe("with the recorded model", () => {
  test.each([true, false])("it passes, and no real tool runs (with an agent: %s)", async (withAgent) => {
    const { replay, ran } = await stage(GOOD, { withAgent });
    expect(await replay()).toMatchObject({ verdict: "passed", userCode: withAgent });
    expect(ran).toEqual([]);
  });

  test("identical calls get A, B, C, and odd results come back unchanged", async () => {
    const odd = call("read", { path: "\0\ud800", id: 2n ** 53n + 1n });
    const { trials } = await (await stage([call("next"), call("next"), call("next"), odd, "ABC"])).replay();
    expect(trials[0].steps.filter(({ type }) => type === "tool").map(({ result }) => result)).toEqual([
      "A",
      "B",
      "C",
      "text of \0\ud800",
    ]);
    expect(trials[0].steps[8].arguments.id).toBe(2n ** 53n + 1n);
  });

  test("a named tool really runs, and a change in it fails at that step", async () => {
    const { replay, change, tools, ran } = await stage(GOOD);
    expect([(await replay({ liveTools: ["read"] })).verdict, ran]).toEqual(["passed", ["read"]]);
    change({ tools: [{ ...tools[0], execute: () => "other" }, ...tools.slice(1)] });
    expect(await replay({ liveTools: ["read"] })).toMatchObject({ verdict: "failed", step: 3 });
  });

  test("a new prompt or description is stale, and only a live model can update it", async () => {
    const { replay, live, change, tools } = await stage(GOOD);
    change({ tools: [{ ...tools[0], description: "New." }, ...tools.slice(1)] });
    expect((await replay()).message).toContain("The tool read has changed");
    change({ system: "Be thorough." });
    expect(await replay({ update: true })).toMatchObject({ verdict: "stale", changes: [] });
    expect((await live([read, save, "Saved it."], { update: true })).changes).toContain("+ model: Saved it.");
    expect((await replay()).verdict).toBe("passed");
    expect((await replay({ prompt: "Other." })).verdict).toBe("stale");
  });

  test("a known failure is known, diverges under a new defence, and is cleared only by --update", async () => {
    const { replay, live, change, read: file } = await stage(LOOP, recordOnly);
    expect((await replay()).verdict).toBe("known");
    change({ detection: { policy: "record", settings: { mute: ["loop"] } } });
    expect(await replay()).toMatchObject({ verdict: "failed", step: 3 });
    change({ detection: {} });
    expect(await replay()).toMatchObject({ verdict: "diverged", step: 8 });
    expect([(await live([read, "Here."])).verdict, file()]).toEqual([
      "passed",
      expect.stringContaining("knownFailure"),
    ]);
    await live([read, "Here."], { update: true });
    expect(file()).not.toContain("knownFailure");
  });

  test("a framework that varies its prompt from call to call is not stale on the built-in loop", async () => {
    const { replay, folder, read: file } = await stage(GOOD, { withAgent: false });
    const recording = JSON.parse(file("case.recording.json"));
    recording.steps[3].prompt =
      recording.prompts.push({ system: "Now save it.", tools: recording.prompts[0].tools.slice(2) }) - 1;
    writeFileSync(join(folder, "case.recording.json"), JSON.stringify(recording));
    expect([(await replay()).verdict, (await replay({ prompt: "Other." })).verdict]).toEqual([
      "passed",
      "stale",
    ]);
  });

  test("distinct secrets get distinct placeholders, and the case still replays", async () => {
    const keys = ["a", "b"].map((letter) => `sk-ant-api03-${letter.repeat(20)}1234567890XYZ`);
    const { replay, read: file } = await stage([...keys.map((path) => call("read", { path })), "Hm."], {
      config: { guards: false },
    });
    expect(file("case.recording.json")).not.toContain("sk-ant");
    expect(new Set(file("case.recording.json").match(/\[REDACTED:\w+\]/g)).size).toBe(2);
    expect((await replay()).verdict).toBe("passed");
  });
});

test("a redacted argument is not held to the schema that its value passed", async () => {
  const parameters = z.object({ to: z.email().describe("Who") });
  const tools = [tool({ name: "mail", description: "Sends mail.", parameters, execute: () => "sent" })];
  const {
    replay,
    live,
    change,
    read: file,
  } = await stage([call("mail", { to: "nobody" }), call("mail", { to: "kim@example.com" }), "Hm."], {
    task: "Mail Kim",
    config: { tools },
    caseOptions: { redactPersonalData: true, asRecorded: true },
  });
  expect(file("case.recording.json")).not.toContain("kim@");
  expect((await replay()).verdict).toBe("passed");

  const [to] = file("case.recording.json").match(/\[REDACTED:\w+\]/);
  const mails = [call("mail", { to: "nobody" }), call("mail", { to })];
  expect((await live([...mails, "Kim is kim@example.com."], { update: true })).changes).not.toEqual([]);
  expect(file("case.recording.json")).not.toContain("kim@");

  const closed = parameters.refine(() => false, "Closed");
  change({
    tools: [tool({ name: "mail", description: "Sends mail.", parameters: closed, execute: () => "sent" })],
  });
  expect(await replay()).toMatchObject({ verdict: "failed", step: 5 });
});

test("a live model that passes on a redacted secret is rejected, as it would be in production", async () => {
  const key = `ghp_${"a1B2".repeat(9)}`;
  const tools = [
    tool({
      name: "read",
      description: "Reads.",
      parameters: { additionalProperties: true },
      execute: () => key,
    }),
  ];
  const { live, read: file } = await stage([read, "Hm."], { config: { tools } });
  const [path] = file("case.recording.json").match(/\[REDACTED:\w+\]/);
  const { trials } = await live([read, call("read", { path }), "Hm."]);
  expect(trials[0].steps[4]).toMatchObject({ type: "guard", rule: "secret-argument" });
});

test("a chat log that opens with a greeting replays", async () => {
  const said = ["Hi!", "Where is order 1?", "On its way.", "Thanks", "Bye."];
  const messages = said.map((content, n) => ({ role: n % 2 ? "user" : "assistant", content }));
  const folder = tempFolder();
  await addCase(await openSet(folder), deriveRun(chatLogToSpans({ messages })));
  expect(await replayAll(folder)).toMatchObject([{ verdict: "passed" }]);
});

test("a failure in a sub-agent whose model calls were not traced does not make a case that passes", async () => {
  const list = (n) => span(n, 4, toolRun("list_dir", { path: "." }, "[]", `c${n}`));
  const run = deriveRun([
    span(1, null, agent("boss"), { at: [1, 20] }),
    span(2, 1, chat([said("user", "Look around")], asked("delegate", {}))),
    span(3, 1, toolRun("delegate", {}, "Nothing"), { at: [3, 9] }),
    span(4, 3, agent("helper"), { at: [4, 8] }),
    ...[5, 6, 7].map(list),
  ]);
  await expect(addCase(await openSet(tempFolder()), run)).rejects.toThrow("is in a sub-agent");
});

test("--update does not throw away the replies of a run that now ends early", async () => {
  const { replay, change, read: file } = await stage(GOOD);
  const before = file("case.recording.json");
  change({ limits: { iterations: 1 } });
  expect((await replay({ update: true })).verdict).toBe("failed");
  expect(file("case.recording.json")).toBe(before);
});

test.each(["b/set.yml", "b/x.recording.json", "b/c/set.yaml"])(
  "the gate does not pass over %s",
  async (stray) => {
    const root = tempFolder();
    cpSync((await stage(GOOD, { withAgent: false })).folder, join(root, "a"), { recursive: true });
    mkdirSync(dirname(join(root, stray)), { recursive: true });
    writeFileSync(join(root, stray), "version: 1");
    await expect(replayAll(root)).rejects.toThrow(dirname(join(root, stray)));
  },
);

describe("with a live model", () => {
  test("results are matched on arguments, reads may differ, and writes may not", async () => {
    const { live } = await stage([call("read", { path: "a" }), read, save, "Saved."]);
    expect((await live([read, save, "Saved."])).trials[0].steps[2].result).toBe("text of notes");
    expect((await live([read, "There is nothing to do."])).message).toContain("Expected the write save");
    expect(await live([call("save", { path: "elsewhere" }), "Hm."])).toMatchObject({
      verdict: "failed",
      step: 3,
    });
  });

  test("a miss diverges, unless a stub, an ignored argument or --record-misses answers it", async () => {
    const { live, write, ran } = await stage(GOOD);
    const other = [call("read", { path: "note" }), save, "Saved."];
    expect(await live(other)).toMatchObject({
      verdict: "diverged",
      step: 3,
      message: expect.stringContaining('nearest recorded call is read({"path":"notes"})'),
    });
    write(
      "stubs: [{ name: read, arguments: { path: { $pattern: ^no } }, result: hi }]\nignoreArguments: { save: [text] }",
    );
    expect((await live([other[0], call("save", { path: "copy", text: "reworded" }), "Saved."])).verdict).toBe(
      "passed",
    );
    write("");
    await live(other, { recordMisses: ["read"] });
    expect([(await live(other)).verdict, ran]).toEqual(["passed", ["read"]]);
    expect((await live(other, { recordMisses: ["save"] })).verdict).toBe("error");
  });

  test("--from-step hands over at that step, and --stepwise names where it would act otherwise", async () => {
    const { live } = await stage(GOOD);
    expect((await live([save, "Mine."], { fromStep: 4 })).verdict).toBe("passed");
    expect((await live([], { fromStep: 7 })).message).toContain("would ask the model nothing");
    expect((await live([read, save, "Other words."], { stepwise: true })).verdict).toBe("passed");
    expect(await live([read, "Too soon.", "Hm."], { stepwise: true })).toMatchObject({
      verdict: "failed",
      step: 4,
    });
  });

  test("mixed trials are flaky; a hang and an unreachable model are errors", async () => {
    const { live } = await stage(GOOD);
    expect(await live([...GOOD, "No."], { trials: 2 })).toMatchObject({
      verdict: "flaky",
      passRate: { value: 0.5, n: 2 },
    });
    expect((await live(() => new Promise(() => {}), { timeoutSeconds: 0.05 })).message).toBe(
      "The case did not end within 0.05 s.",
    );
    expect((await live([new Error("refused")])).verdict).toBe("error");
  });

  test("a cost limit stops before it is passed, and refuses a model with no price", async () => {
    const { live } = await stage(GOOD);
    const budget = new Budget(2.5, { scripted: { input: 1, output: 1 } });
    const dear = (_, n) => ({ calls: [call("read", { n })], usage: { inputTokens: 1e6, outputTokens: 0 } });
    expect([(await live(dear, { budget })).verdict, budget.spentUsd]).toEqual(["error", 2]);
    await expect(live(GOOD, { budget: new Budget(1) })).rejects.toThrow("has no price");
  });

  test("a model that never stops is stopped, though the built-in loop has no limits", async () => {
    const { live } = await stage(GOOD, { withAgent: false });
    expect(await live(() => read)).toMatchObject({ verdict: "diverged", trials: [{ stepCount: 120 }] });
  });

  test("a rubric is judged by the model that is named", async () => {
    const { live, write } = await stage(GOOD);
    write("expect: { answer: { rubric: It apologises. } }");
    const judge = scriptedModel([JSON.stringify({ reason: "It does not.", verdict: "fail" })]);
    expect((await live(GOOD, { judge })).message).toBe("The answer fails its rubric: It does not.");
    expect((await live(GOOD)).verdict).toBe("error");
  });
});

describe("expectations", () => {
  test.each([
    [
      "tools: { called: [read], notCalled: [next, send, saze], inOrder: [read, save], path: [read, { name: save, arguments: { text: { $contains: notes } } }] }",
      "passed",
    ],
    [
      "answer: { contains: [COPY], notContains: sorry, pattern: '^I ' }, limits: { steps: 5 }, guards: [], heals: [], status: ok",
      "passed",
    ],
    ...[
      "tools: { called: [next] }",
      "tools: { notCalled: [save] }",
      "tools: { inOrder: [save, read] }",
      "tools: { path: [read] }",
    ].map((one) => [one, "failed"]),
    ...[
      "answer: { schema: { type: object } }",
      "answer: false",
      "findings: { present: [loop] }",
      "guards: [schema]",
      "heals: [retry]",
    ].map((one) => [one, "failed"]),
    ...[
      "limits: { steps: 4 }",
      "limits: { tokens: 1 }",
      "limits: { costUsd: 9 }",
      "coverage: 1",
      "stopReason: limit",
    ].map((one) => [one, "failed"]),
  ])("%s is %s", async (expectation, verdict) => {
    const { replay, write } = await stage(GOOD);
    write(`expect: { ${expectation} }`);
    expect((await replay()).verdict).toBe(verdict);
  });

  test.each([
    [
      "expect:\n  answer:\n    contain: x",
      /case.yaml:5: expect.answer: unknown key "contain". Did you mean "contains"\?/,
    ],
    [
      "expect:\n  tools:\n    called:\n      - name: a\n        arguments: { p: { $patern: x } }",
      /case.yaml:7: .*"\$pattern"/,
    ],
    ["expect: { findings: { absent: [lop] } }", /Did you mean "loop"/],
    ["expect: { tools: { notCalled: [svae] } }", /Did you mean "save"/],
    ["expect: [", /case.yaml:\d: /],
  ])("a mistake is an error: %j", async (yaml, message) => {
    const { replay, write } = await stage(GOOD);
    write(yaml);
    expect(await replay()).toMatchObject({ verdict: "error", message: expect.stringMatching(message) });
  });

  test("a run marked as wrong needs an expectation that it fails", async () => {
    await expect(stage(GOOD, { caseOptions: { markedWrong: "Rude." } })).rejects.toThrow(
      "needs an expectation",
    );
    const { replay } = await stage(GOOD, {
      caseOptions: { markedWrong: "Rude.", expect: { answer: { contains: "please" } } },
    });
    expect((await replay()).verdict).toBe("known");
  });
});

test("files with a BOM and CRLF replay alike, and a set with no case never passes", async () => {
  const { replay, folder, path, read: file } = await stage(GOOD);
  for (const name of ["set.yaml", "case.yaml", "case.recording.json"])
    writeFileSync(join(folder, name), `\ufeff${file(name).replaceAll("\n", "\r\n")}`);
  expect((await replay()).verdict).toBe("passed");
  rmSync(path);
  await expect(replay()).rejects.toThrow("There is no case");
});

test("traces made elsewhere are matched by task, and a case with none is an error", async () => {
  const { replay, run } = await stage(GOOD);
  expect((await replay({ traces: [run] })).verdict).toBe("passed");
  expect(
    (
      await replay({
        traces: [{ ...run, task: "Other", metadata: { case: "case" }, steps: run.steps.slice(0, 3) }],
      })
    ).verdict,
  ).toBe("failed");
  expect((await replay({ traces: [{ ...run, task: "Other" }] })).verdict).toBe("error");
});

test("reports keep a trace's text as text", async () => {
  const { replay, change } = await stage(GOOD);
  change({ guards: { mine: () => reject("</failure>\0 ```\x1b[2J\n![x](y)") } });
  const results = [await replay()];
  expect(toJunit(results)).toContain("&#60;/failure&#62;\ufffd");
  expect(
    toMarkdown(results)
      .split("\n")
      .find((line) => line.includes("![x]")),
  ).toMatch(/^ {4}/);
  expect(toMarkdown(results)).not.toMatch(/(?!\n)\p{Cc}/u);
});
