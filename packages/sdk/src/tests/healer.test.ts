import { expect, test } from "vitest";
import { fileTools, reject, runCode, ToolError } from "../index.ts";
import { call, folderWith, play, spy, times } from "../testing/fixtures.ts";

const failing =
  (errorClass, more = {}) =>
  () => {
    throw new ToolError(errorClass, "It failed.", more);
  };

test("a file that lies in a subfolder is found and read, with no model call", async () => {
  const tools = fileTools({ root: folderWith({ "deep/data.txt": "the numbers" }) });
  const { told, summary } = await play({ tools }, "Read data.txt", [
    call("read_file", { path: "data.txt" }),
    "I have read it.",
  ]);
  expect(told).toMatch(/deep\/data.txt[\s\S]*the numbers/);
  expect(summary).toMatchObject({ modelCalls: 2, toolCalls: 1, heals: 1, modes: [] });
});

test("a file in another folder does not stand in for the one that was named", async () => {
  const tools = fileTools({ root: folderWith({ "prod/app.yaml": "live", "staging/other.yaml": "" }) });
  const { told } = await play({ tools }, "Read the staging settings", [
    call("read_file", { path: "staging/app.yaml" }),
    "I could not.",
  ]);
  expect(told).not.toContain("live");
});

test("it does not choose between two files, and its own calls pass the guards", async () => {
  const script = [call("read_file", { path: "data.txt" }), "I could not."];
  const twice = await play(
    { tools: fileTools({ root: folderWith({ "a/data.txt": "A", "b/data.txt": "B" }) }) },
    "Read",
    script,
  );
  const guards = {
    private: ({ call }) => (call.arguments.path?.startsWith("a/") ? reject("Private.") : undefined),
  };
  const barred = await play(
    { guards, tools: fileTools({ root: folderWith({ "a/data.txt": "A" }) }) },
    "Read",
    script,
  );
  expect([twice, barred].map(({ stepsOf }) => stepsOf("heal")[0].outcome)).toEqual(["failed", "failed"]);
  expect(barred.told).toContain("Do not report it as done");
});

test("a search that times out is tried with a shorter query", async () => {
  const search = spy("search", ({ query }) => (query.length > 12 ? new Promise(() => {}) : "found"), {
    effect: "read",
    timeoutMs: 20,
  });
  await play({ tools: [search] }, "Search", [call("search", { query: "one two three four" }), "Found."]);
  expect(search.calls.map(({ query }) => query)).toEqual(["one two three four", "one two"]);
});

test("a write is retried only if it is idempotent", async () => {
  const tools = [false, true].map((idempotent, n) =>
    spy(`write${n}`, failing("rate-limit", { retryAfterMs: 1 }), { effect: "write", idempotent }),
  );
  await play({ tools }, "Write", [call("write0"), call("write1"), "I could not."]);
  expect(tools.map(({ calls }) => calls.length)).toEqual([1, 3]);
});

test("it keeps to its budget", async () => {
  const read = spy("read", failing("network", { retryAfterMs: 1 }), { effect: "read" });
  const { summary } = await play({ tools: [read], healer: { budget: 3 } }, "Read", [
    ...times(3, (n) => call("read", { n })),
    "I could not.",
  ]);
  expect(summary.heals).toBe(3);
});

test.each([
  [Object.assign(new Error("open timeout.txt"), { code: "ENOENT" }), "not-found"],
  [Object.assign(new Error("no"), { status: 403 }), "permission"],
  [new TypeError("fetch failed"), "network"],
  [new Error("Too many requests"), "rate-limit"],
])("%s is %s", async (error, errorClass) => {
  const { stepsOf } = await play({ tools: [spy("act", () => Promise.reject(error))] }, "Act", [
    call("act"),
    "I could not.",
  ]);
  expect(stepsOf("tool")[0].errorClass).toBe(errorClass);
});

test("code that throws is rewritten by the model, twice at most", async () => {
  const broken = call("run_code", { code: "nope + 1" });
  const repaired = await play({ tools: [runCode()] }, "Calculate", [broken, "```js\n41 + 1\n```", "42"]);
  expect(repaired.model.requests[1].messages[0].parts[0].content).toContain("'nope' is not defined");
  expect(repaired.told).toContain("42");
  const hopeless = await play({ tools: [runCode()] }, "Calculate", [
    broken,
    "nope + 2",
    "nope + 3",
    "I could not.",
  ]);
  expect(hopeless.stepsOf("heal").map(({ outcome }) => outcome)).toEqual(["failed", "failed"]);
});
