import { expect, test } from "vitest";
import { detect, openQuestions } from "./detect.ts";
import { defineDetector, defineRule } from "./rule.ts";
import { parseSettings } from "./settings.ts";
import { bash, call, diagnose, kinds, runOf, says, times, user } from "./testing/runs.ts";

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

test("a user's rule reads the same facts as ours, each with its source", () => {
  const seen = [];
  const rule = defineRule({
    mode: "hijack",
    kind: "mine",
    fix: "Stop it.",
    *check({ calls }) {
      seen.push(...calls.map(({ effect, outcome }) => [effect, outcome]));
      yield { message: "Seen.", steps: [1] };
    },
  });
  const script = [bash("mv a b", "Exit code 2"), call("frobnicate", {}, null)];
  expect(diagnose(script, {}, { detectors: [rule] }).findings).toMatchObject([
    { kind: "mine", fix: "Stop it." },
  ]);
  expect(seen).toMatchObject([
    [
      { value: "change", source: "parsed" },
      { value: "failed", source: "parsed" },
    ],
    [{ value: null }, { value: null }],
  ]);
});

test("a rule in shadow is recorded, flags nothing, and silences no other rule", () => {
  const long = times(12, () => call("list_dir", {}, []));
  expect(diagnose(long, {}, { settings: { shadow: ["repeat"] } })).toMatchObject({
    findings: [{ kind: "no-progress" }],
    shadowFindings: [{ kind: "repeat" }],
  });
  expect(diagnose(loop)).not.toHaveProperty("shadowFindings");
});

test("findings on the same calls waste no more than the run spent", () => {
  const { findings } = diagnose(loop, { tools: [] });
  expect(findings.map(({ kind }) => kind)).toEqual(["unknown-tool", "repeat"]);
  expect(findings.map(({ wastedTokens }) => wastedTokens)).toEqual([6000, 0]);
});

test("a model's answer takes the place of an unknown fact, and of no other", () => {
  const run = runOf([user("Knock 10% off order 12"), call("delete_order", {}), says("Done.")]);
  const [question] = openQuestions(run);
  expect(question).toEqual({ type: "asked", step: 2 });
  const given = (answer) =>
    detect(run, { answers: [{ ...question, answer }] }).findings.map(({ kind }) => kind);
  expect([given(false), given(true)]).toEqual([["unasked-action"], []]);

  const plain = runOf([user("Delete order 12"), call("delete_order", {})]);
  expect(openQuestions(plain)).toEqual([]);
  expect(detect(plain, { answers: [{ ...question, answer: false }] }).findings).toEqual([]);
});
