import { effectOf } from "@spanreel/detect";
import { asObject, isOutputCall, type ModelCall, type RequestedCall, type ToolCall } from "@spanreel/trace";
import { isKnownWrite } from "../call-effect.ts";
import { Masks } from "../masks/masks.ts";
import type { Line } from "./script.ts";

/** What recordings show of the calls that steer a program and do nothing else. */
export interface Routes {
  /** They give the conversation to another agent. */
  handoffs: Set<string>;
  /** A run ended on them, and they are not known to write. */
  endings: Set<string>;
  /** They were run for a result, which the model went on from. */
  answered: Set<string>;
}

/** What frameworks tell the model after a handoff. */
const HANDED_OVER = /"assistant"\s*:|\b(?:successfully transferred|hand(?:ed|ing) (?:off|over)) to\b/i;
const ANSWERING =
  /^(?:final_?(?:result|answer|output)|(?:structured_?)?(?:output|response)|respond|answer)$/i;

export function routesIn(scripts: readonly (readonly Line[])[]): Routes {
  const routes: Routes = { handoffs: new Set(), endings: new Set(), answered: new Set() };
  for (const script of scripts) {
    for (const [position, line] of script.entries()) {
      const next = line.next.find(({ turn }) => turn === line.turn);
      // With its history filtered, the next agent seems to start afresh.
      const successor = next ?? script.slice(position + 1).find(({ step }) => !step.subAgent?.callSpanId);
      for (const [at, call] of line.step.calls.entries()) {
        const result = line.results[at];
        if (
          result?.handoff ||
          (successor?.turn === line.turn && isHandoff(call, result, line.step, successor.step))
        )
          routes.handoffs.add(call.name);
        else if (next || result?.result) routes.answered.add(call.name);
        if (!next && !isKnownWrite(call, line.step.tools)) routes.endings.add(call.name);
      }
    }
  }
  return routes;
}

/**
 * Whether a call is the run's structured answer, and not work that the run was cut off in. To keep an answer from the
 * program costs little, and to pass on work may cost money, so the end of a recording is not proof enough.
 */
export function isEnding({ endings, answered }: Routes, call: RequestedCall, isForced: boolean): boolean {
  if (isOutputCall(call)) return true;
  return endings.has(call.name) && (ANSWERING.test(call.name) || (isForced && !answered.has(call.name)));
}

/** Another agent has other instructions, and is not offered the way to itself. */
export function isAnotherAgent(call: RequestedCall, asker: ModelCall, next: ModelCall): boolean {
  const isWithdrawn = next.tools?.every(({ name }) => name !== call.name) ?? false;
  return isWithdrawn && !new Masks().areAlike(asker.system ?? "", next.system ?? "");
}

/** A workflow also moves on to another agent after a refund, so the call itself must look like no more than a handoff. */
function isHandoff(
  call: RequestedCall,
  result: ToolCall | undefined,
  asker: ModelCall,
  next: ModelCall,
): boolean {
  if (!isAnotherAgent(call, asker, next)) return false;
  const told = result?.shown ?? result?.result ?? "";
  if (HANDED_OVER.test(told)) return true;
  const values = Object.values(asObject(call.arguments) ?? {});
  if (values.some((value) => typeof value === "number") || effectOf({ name: call.name }) === "destructive")
    return false;
  const signs = [asker.calls.length === 1, values.length === 0, !isKnownWrite(call, asker.tools)];
  return signs.filter(Boolean).length >= 2;
}
