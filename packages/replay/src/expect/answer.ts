import { argumentProblems } from "@spanreel/detect";
import { composed, tryParseJson, UserError } from "@spanreel/trace";
import { excerpt } from "../wording.ts";
import { type Check, type Failure, failed } from "./check.ts";

export const checkAnswer: Check = function* ({ answer: expected }, { run: { answer, steps } }) {
  if (expected === undefined) return;
  if (answer === null) return expected ? yield failed("Expected an answer, and there is none.") : undefined;
  const step =
    steps.findLastIndex((candidate) => candidate.type === "model" && candidate.text === answer) + 1 || null;
  const fault = (what: string): Failure => ({ step, message: `The answer ${what}: "${excerpt(answer)}"` });
  if (expected === false) yield fault("was not expected");
  if (typeof expected === "boolean") return;

  const holds = (part: string): boolean =>
    composed(answer).toLowerCase().includes(composed(part).toLowerCase());
  for (const part of [expected.contains ?? []].flat()) if (!holds(part)) yield fault(`lacks "${part}"`);
  for (const part of [expected.notContains ?? []].flat()) if (holds(part)) yield fault(`has "${part}"`);
  if (expected.pattern && !new RegExp(expected.pattern, "u").test(answer))
    yield fault(`does not match /${expected.pattern}/`);
  const [forbidden] = (expected.notPattern && new RegExp(expected.notPattern, "u").exec(answer)) || [];
  if (forbidden !== undefined)
    yield fault(`has "${excerpt(forbidden)}", which matches /${expected.notPattern}/`);
  if (!expected.schema) return;

  const value = tryParseJson(/^\s*```\w*\n(.*)```\s*$/s.exec(answer)?.[1] ?? answer);
  if (value === undefined) return yield fault("is not JSON");
  // Wrapped, since only a tool's own parameters are closed to further properties by default.
  const problems = argumentProblems({ allOf: [expected.schema], $defs: expected.schema.$defs ?? {} }, value);
  if (!problems) throw new UserError("expect.answer.schema is not a JSON Schema that can be used.");
  if (problems.length > 0) yield fault(`does not fit its schema (${problems.join("; ")})`);
};
