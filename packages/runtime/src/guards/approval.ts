import { effectOf } from "@spanreel/detect";
import type { AgentConfig } from "../config.ts";
import { type Guard, type Objection, reject } from "./guard.ts";

export function approval(approve: AgentConfig["approve"]): Guard {
  return ({ call, tool }) => {
    if (!approve || !tool || effectOf(tool, call.arguments) !== "destructive") return undefined;
    const decide = (approved: boolean): Objection | undefined =>
      approved === true
        ? undefined
        : reject(`This call of ${call.name} was not approved. Do not try it another way.`);
    return Promise.resolve(approve(call)).then(decide);
  };
}
