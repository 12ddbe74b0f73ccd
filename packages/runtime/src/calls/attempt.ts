import type { Caller, RequestedCall, ToolCall } from "@spanreel/trace";
import { abortable } from "../abortable.ts";
import { halt } from "../halt.ts";
import type { Entry, Parent, StepFields } from "../journal.ts";
import type { RunState } from "../run-state.ts";
import type { ToolResult } from "../tools/tool-result.ts";
import { type Attempted, execute } from "./execute.ts";

/** Where the steps of a call go. They are held back, so that parallel calls join the run in the model's order. */
export interface Lane {
  parent: Parent;
  entries: Entry[];
}

/** Puts a call to the guards and, unless one objects, runs it. Every call goes this way, whoever makes it. */
export async function attempt(
  state: RunState,
  call: RequestedCall,
  caller: Caller,
  lane: Lane,
): Promise<Attempted> {
  const { journal, toolbox, run, signal, harness } = state;
  const input = {
    call,
    caller,
    run,
    tool: toolbox.get(call.name),
    tools: toolbox.offered,
    isRedacted: harness.isRedacted?.(call),
  };

  for (const [rule, guard] of state.guards) {
    const verdict = guard(input);
    const objection = verdict instanceof Promise ? await abortable(signal, () => verdict) : verdict;
    if (!objection) continue;
    const message = state.scrubber.text(objection.message);
    const opened = journal.open(lane.parent, `guard ${rule}`);
    lane.entries.push(
      journal.finish(opened, { type: "guard", ...call, caller, rule, action: objection.action, message }),
    );
    if (objection.action === "stop") halt("guard", message);
    if (objection.action === "reject") return { rejected: true, message };
  }

  state.throwIfAborted();
  journal.emit({ type: "tool-start", call });
  const opened = journal.open(lane.parent, `execute_tool ${call.name}`);
  const inner: Lane = { parent: opened.span, entries: [] };
  let result: ToolResult | undefined;
  try {
    result = await opened.span.within(() =>
      execute(state, call, (nested) => attempt(state, nested, "tool", inner)),
    );
    return { rejected: false, result };
  } finally {
    lane.entries.push(journal.finish(opened, toolStep(call, caller, result)), ...inner.entries);
  }
}

function toolStep(call: RequestedCall, caller: Caller, result: ToolResult | undefined): StepFields<ToolCall> {
  return {
    type: "tool",
    ...call,
    caller,
    outcome: !result ? "unknown" : result.errorClass === null ? "ok" : "error",
    result: result?.text ?? null,
    errorClass: result?.errorClass ?? null,
    items: result?.items ?? null,
    cacheHit: result?.cacheHit ?? false,
    ...(result?.progress && { progress: result.progress }),
    ...(result?.recalled?.length && { recalled: result.recalled }),
  };
}
