import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { SAMPLES } from "../testing/formats/index.ts";
import { ANSWER, jsonLines, ROUNDS, TASK } from "../testing/formats/story.ts";
import { readFile } from "../testing/read.ts";
import { IMPORTERS } from "./index.ts";

it("has a sample for every importer", () => {
  const records = [...Object.values(SAMPLES).flatMap(({ records }) => records), { spanreel: 1 }];
  const used = new Set(records.map((record) => IMPORTERS.find(({ recognizes }) => recognizes(record))));
  expect(IMPORTERS.filter((importer) => !used.has(importer))).toEqual([]);
});

it.each([
  ["Inspect", '"event":"tool"', '"event":"telepathy"', "telepathy"],
  ["Codex", '"type":"turn_context"', '"type":"telepathy"', "telepathy"],
  ["OpenHands SDK", '"kind":"ObservationEvent"', '"kind":"Telepathy"', "Telepathy"],
  ["Gemini CLI, one document", '"type":"gemini"', '"type":"telepathy"', "telepathy"],
  ["ATIF with Terminus' actions as text", "keystrokes", "telepathy", "a result of no call"],
  ["Langfuse", '"input":40', '"input":"n/a"', "not a number"],
])(
  "warns where %s has, for %s, something that it does not understand",
  async (format, known, unknown, warning) => {
    const { runs } = await readFile(jsonLines(SAMPLES[format].records).replace(known, unknown));
    expect(runs[0].warnings).toEqual([expect.stringContaining(warning)]);
  },
);

/** What the engine says when code meets a value that it did not expect, which tells a user nothing. */
const CRASH =
  /Cannot (?:read|convert|destructure|use|mix)|is not (?:a function|iterable)|call stack|BigInt|\bundefined\b|\[object/;

async function expectResultOrError(content) {
  const { runs, problems } = await readFile(content);
  expect(runs.length + problems.length).toBeGreaterThan(0);
  for (const problem of problems) expect(problem).not.toMatch(CRASH);
  const isCleanAndEmpty = ({ status, steps, unchecked }) =>
    status === "ok" && steps.length === 0 && !unchecked;
  if (problems.length === 0) expect(runs.filter(isCleanAndEmpty)).toEqual([]);
  return { runs, problems };
}

/** Each place in a value, as its holder and its key. */
const placesIn = (value) =>
  Object.entries(value && typeof value === "object" ? value : {}).flatMap(([key, inner]) => [
    [value, key],
    ...placesIn(inner),
  ]);

const SEEDED = { seed: 14, numRuns: 40 };
const WRONG = [undefined, null, true, -1, 0.5, 1e300, "", "text", [], [null], [[]], {}, { toString: 1 }];

describe.each(Object.entries(SAMPLES))("%s", (_, { records, noTokens, noErrors, closes }) => {
  const text = jsonLines(records);
  const copy = () => JSON.parse(JSON.stringify(records));

  it("gives the run that it tells of", async () => {
    const { runs, problems } = await readFile(text);
    expect(problems).toEqual([]);
    expect(runs).toMatchObject([{ status: "ok", task: TASK, answer: ANSWER, warnings: [] }]);
    const [{ steps, usage }] = runs;
    expect(steps.map(({ type }) => type).join(" ")).toBe(
      `user model tool model tool model${closes ? " tool" : ""}`,
    );
    for (const [index, { command, output, code }] of ROUNDS.entries()) {
      const call = steps[2 + 2 * index];
      expect(Object.values(call.arguments)).toEqual([command]);
      expect(call.result).toContain(output);
      if (!noErrors) expect(call.outcome).toBe(code === 0 ? "ok" : "error");
    }
    if (noTokens) expect(usage).toBeNull();
    else expect(usage).toMatchObject({ inputTokens: 300, cacheReadTokens: 180, outputTokens: 30 });
  });

  it("is the same as an indented array, saved on Windows", async () => {
    const saved = `\ufeff${JSON.stringify(records, null, 2).replaceAll("\n", "\r\n")}`;
    expect(await readFile(saved)).toEqual(await readFile(text));
  });

  it("is an error where it is cut inside a record", () =>
    fc.assert(
      fc.asyncProperty(fc.nat(text.length - 1), async (length) => {
        const { problems } = await expectResultOrError(text.slice(0, length));
        if (![text[length], text[length - 1]].includes("\n")) expect(problems).not.toEqual([]);
      }),
      SEEDED,
    ));

  it("gives a result or a clear error when a list loses entries and its order", () =>
    fc.assert(
      fc.asyncProperty(fc.gen(), async (draw) => {
        const file = { records: copy() };
        const lists = placesIn(file).filter(([holder, key]) => Array.isArray(holder[key]));
        const [holder, key] = lists[draw(fc.nat, lists.length - 1)];
        holder[key] = draw(fc.shuffledSubarray, holder[key]);
        await expectResultOrError(jsonLines(file.records));
      }),
      SEEDED,
    ));

  it("gives a result or a clear error when values have the wrong type", () =>
    fc.assert(
      fc.asyncProperty(fc.gen(), async (draw) => {
        const changed = copy();
        const places = placesIn(changed);
        for (let left = draw(fc.nat, 3); left >= 0; left--) {
          const [holder, key] = places[draw(fc.nat, places.length - 1)];
          holder[key] = WRONG[draw(fc.nat, WRONG.length - 1)];
        }
        await expectResultOrError(jsonLines(changed.filter((record) => record !== undefined)));
      }),
      SEEDED,
    ));
});
