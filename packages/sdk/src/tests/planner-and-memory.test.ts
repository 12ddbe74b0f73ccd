import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fileMemory, ToolError } from "../index.ts";
import { call, folderWith, play, spy } from "../testing/fixtures.ts";

const plan = (...subtasks) => JSON.stringify({ subtasks });
const goal = (met) => JSON.stringify({ met, reason: "B was never done." });
const giveUp = call("give_up", { reason: "B is broken." });

test("A, B, C becomes A, X, Y, C, and C sees what X and Y did", async () => {
  const script = [
    plan("A", "B", "C"),
    "a",
    giveUp,
    plan("X", "Y"),
    "x found",
    "y found",
    "c",
    goal(true),
    "All is well.",
  ];
  const { status, stepsOf, model } = await play({ planner: true }, "Do the job", script);
  expect(status).toBe("ok");
  expect(stepsOf("plan").find(({ action }) => action === "replan").subtasks).toEqual(["A", "X", "Y", "C"]);
  expect(model.requests[6].messages.at(-1).parts[0].content).toMatch(/x found[\s\S]*y found[\s\S]*: C$/);
});

test("an error that the healer took on is not replanned, and the last check decides", async () => {
  const read = spy("read", () => Promise.reject(new ToolError("network", "Down.", { retryAfterMs: 1 })), {
    effect: "read",
  });
  const { stepsOf, stopReason } = await play({ planner: true, tools: [read] }, "Do the job", [
    plan("B"),
    call("read"),
    giveUp,
    goal(false),
  ]);
  expect([stepsOf("heal").length, stepsOf("plan").map(({ action }) => action), stopReason]).toEqual([
    2,
    ["plan", "subtask"],
    "incomplete",
  ]);
});

test("tomorrow's run is told of yesterday's error and its fix", async () => {
  const path = join(folderWith(), "memory.jsonl");
  const tools = [
    spy("get_host", ({ name }) => (name === "db1" ? "up" : Promise.reject(new Error("Unknown host")))),
  ];
  await play({ tools, memory: fileMemory(path) }, "Is the database host up?", [
    call("get_host", { name: "db" }),
    call("get_host", { name: "db1" }),
    "Yes.",
  ]);
  const related = await play({ tools, memory: fileMemory(path) }, "Check the database host", ["Hm."]);
  expect(related.told).toContain('get_host("db1") then worked');
  expect(related.run.steps[0].recalled).toHaveLength(1);
  expect((await play({ tools, memory: fileMemory(path) }, "Water my plants", ["Hm."])).told).not.toContain(
    "get_host",
  );
});

test("other work that happens to succeed is not remembered as the fix", async () => {
  const memory = fileMemory(join(folderWith({}), "m"));
  const tools = [
    spy("read", ({ path }) => (path === "notes.csv" ? "hi" : Promise.reject(new Error("Locked")))),
  ];
  await play({ tools, memory }, "Read sales and notes", [
    call("read", { path: "sales.csv" }),
    call("read", { path: "notes.csv" }),
    "Hm.",
  ]);
  expect(await memory.recall("Read sales")).toMatchObject([{ error: "Locked", fix: null }]);
});

test("of alike lessons, one with a fix or a recent one comes first; a saved file still reads", async () => {
  const line = (call, fix, at) =>
    `${JSON.stringify({ version: 1, task: "load sales", call, error: "e", fix, at })}\r\n`;
  const [old, now] = ["2020-01-01T00:00:00Z", new Date().toISOString()];
  const path = join(folderWith({ m: `\ufeff${line("old", null, old)}${line("recent", null, now)}` }), "m");
  appendFileSync(path, line("fixed", "f", now));
  expect((await fileMemory(path).recall("load sales")).map(({ call }) => call)).toEqual([
    "fixed",
    "recent",
    "old",
  ]);
  const embed = async (texts) => texts.map((text) => (/revenue|^old/.test(text) ? [1, 0] : [0, 1]));
  expect((await fileMemory(path, { embed }).recall("revenue")).map(({ call }) => call)).toEqual(["old"]);
});
