import type { Turn } from "@spanreel/models";
import type { RequestedCall, ToolResultPart } from "@spanreel/trace";
import { heal } from "../healer/heal.ts";
import type { Parent } from "../journal.ts";
import { withRecalled } from "../memory/lessons.ts";
import type { RunState } from "../run-state.ts";
import { attempt, type Lane } from "./attempt.ts";
import type { Attempted } from "./execute.ts";

const FAILURE_NOTE = "This call failed. Do not report it as done: put it right, or say that it failed.";

/** Runs one reply's calls, and gives the turn that answers them. Reads run side by side, all else in order. */
export async function callTools(
  state: RunState,
  calls: readonly RequestedCall[],
  parent: Parent,
): Promise<Turn> {
  const areReads = calls.every(({ name }) => state.toolbox.get(name)?.effect === "read");
  const parts: ToolResultPart[] = [];
  for (const group of areReads ? [calls] : calls.map((call) => [call])) {
    parts.push(...(await callTogether(state, group, parent)));
  }
  return { role: "tool", parts };
}

async function callTogether(
  state: RunState,
  calls: readonly RequestedCall[],
  parent: Parent,
): Promise<ToolResultPart[]> {
  const pending = calls.map((call) => {
    const lane: Lane = { parent, entries: [] };
    return { call, lane, attempted: attempt(state, call, "model", lane) };
  });
  await Promise.allSettled(pending.map(({ attempted }) => attempted));

  const parts: ToolResultPart[] = [];
  try {
    for (const { call, lane, attempted } of pending) {
      state.journal.commit(...lane.entries.splice(0));
      parts.push({
        type: "tool_call_response",
        id: call.callId,
        name: call.name,
        ...(await settle(state, call, await attempted, parent)),
      });
    }
    return parts;
  } finally {
    // The run is ending, but the calls that ran beside the last one still belong in its record.
    for (const { lane } of pending) state.journal.commit(...lane.entries);
  }
}

/** What the model is told of a call, once the healer has had its turn. */
async function settle(
  state: RunState,
  call: RequestedCall,
  attempted: Attempted,
  parent: Parent,
): Promise<Pick<ToolResultPart, "response" | "is_error">> {
  if (attempted.rejected) return { response: attempted.message, is_error: true };
  const { result } = attempted;
  if (result.errorClass === null) return { response: result.text };
  if (state.harness.passive) return { response: result.text, is_error: true };

  const healed = await heal(state, call, result, parent);
  if (healed !== null) return { response: healed };
  return { response: withRecalled(`${result.text}\n\n${FAILURE_NOTE}`, result.recalled), is_error: true };
}
