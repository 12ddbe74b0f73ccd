import { expect, test } from "vitest";
import { defineDetector } from "./detector.ts";
import { effectOf } from "./infer/effect.ts";
import { parseSettings } from "./settings.ts";
import { call, diagnose, kinds, times } from "./testing/runs.ts";

const loop = times(4, () => call("list_dir", {}, []));

test("a threshold can be set, and a kind muted, for an agent or a tool", () => {
  const under = (settings) => kinds(loop, {}, { settings });
  expect(under({ tools: { list_dir: { thresholds: { repeats: 5 } } } })).toEqual([]);
  expect(under({ agents: { a: { mute: ["loop"] } } })).toEqual([]);
  expect(under({ agents: { b: { mute: ["loop"] } }, tools: { grep: { mute: ["repeat"] } } })).toEqual([
    "repeat",
  ]);
  expect(kinds(loop, { declared: { settings: { mute: ["repeat"] } } })).toEqual([]);
});

test("a misspelt setting is refused", () => {
  expect(() => parseSettings({ thresholds: { repeat: 5 } })).toThrow(/repeat/);
});

test("a user's detector runs beside the others, and one that throws cannot tell", () => {
  const mine = defineDetector({
    mode: "hijack",
    kind: "mine",
    detect: () => [{ message: "Seen.", steps: [0] }],
  });
  const broken = defineDetector({ mode: "loop", kind: "broken", detect: () => JSON.parse("") });
  const { findings, cannotTell } = diagnose(loop, {}, { detectors: [mine, broken] });
  expect(findings.map(({ kind }) => kind)).toEqual(["mine", "repeat"]);
  expect(cannotTell).toMatchObject([{ kind: "broken" }]);
});

test("a sub-agent's calls are not counted with its caller's", () => {
  const by = (spanId) => call("list_dir", {}, [], { subAgent: { name: "helper", spanId } });
  expect(kinds([by("x"), by("y"), by("z")], { tools: null })).toEqual([]);
});

test.each([
  ["mail.search_messages", null, "read"],
  ["list_deploy_keys", null, "read"],
  ["order_status", null, "read"],
  ["schedule_meeting", null, "write"],
  ["mcp__files__deleteFolder", null, "destructive"],
  ["frobnicate", "Removes a widget.", "destructive"],
  ["frobnicate", null, null],
])("the effect of %s (%s) is %s", (name, description, effect) =>
  expect(effectOf({ name, description })).toBe(effect),
);
