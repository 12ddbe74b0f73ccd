import { effectOf } from "@spanreel/detect";
import type { RequestedCall, ToolDefinition } from "@spanreel/trace";

type Call = Pick<RequestedCall, "name" | "arguments">;
type Offered = readonly ToolDefinition[] | null;

// A call may be neither of these, since its effect may be unknown.

export function isKnownWrite(call: Call, offered: Offered): boolean {
  const effect = effectOfCall(call, offered);
  return effect === "write" || effect === "destructive";
}

export function isKnownRead(call: Call, offered: Offered): boolean {
  return effectOfCall(call, offered) === "read";
}

function effectOfCall(call: Call, offered: Offered): ReturnType<typeof effectOf> {
  return effectOf(offered?.find(({ name }) => name === call.name) ?? call, call.arguments);
}
