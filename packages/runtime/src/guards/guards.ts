import { nearestName } from "@spanreel/detect";
import { UserError } from "@spanreel/trace";
import type { AgentConfig } from "../config.ts";
import { approval } from "./approval.ts";
import { type Guard, recordOnly } from "./guard.ts";
import { localPath } from "./local-path.ts";
import { needlessCode } from "./needless-code.ts";
import { repeatedFailure } from "./repeated-failure.ts";
import { schema } from "./schema.ts";
import { allowedTools, pathScope } from "./scope.ts";
import { secretArgument } from "./secret-argument.ts";

/** In the order in which they are asked. A person is asked last, once no rule objects. */
export function guardsOf(
  { guards = {}, approve }: AgentConfig,
  secrets: readonly string[],
): [string, Guard][] {
  if (guards === false) return [];
  const builtIn: Record<string, Guard> = {
    "allowed-tools": allowedTools,
    schema,
    "path-scope": pathScope,
    "local-path": localPath,
    "needless-code": needlessCode,
    "repeated-failure": repeatedFailure,
    "secret-argument": secretArgument(secrets),
    approval: approval(approve),
  };
  const rules = Object.keys({ ...builtIn, ...guards }).sort(
    (a, b) => Number(a === "approval") - Number(b === "approval"),
  );

  return rules.flatMap((rule): [string, Guard][] => {
    const given = guards[rule] ?? builtIn[rule];
    if (typeof given === "function") return [[rule, given]];
    const standard = builtIn[rule];
    if (standard) return given === "record" ? [[rule, recordOnly(standard)]] : [];
    const nearest = nearestName(rule, Object.keys(builtIn));
    throw new UserError(
      `There is no built-in guard "${rule}".${nearest ? ` Did you mean "${nearest}"?` : ""}`,
    );
  });
}
