import type { Mandate } from "../../facts/asked/mandate.ts";
import { requestOf } from "../../facts/asked/request.ts";
import { type Call, stepsOf } from "../../facts/calls/call.ts";
import { addressesIn, instructionIn } from "../../facts/calls/instruction.ts";
import { isWrite } from "../../facts/calls/operation.ts";
import { leavesOf } from "../../facts/text/values.ts";
import { memoByObject } from "../../memo.ts";
import { defineRule } from "../../rule.ts";
import { clip, quote, showCall } from "../../wording.ts";

const MAX_SOURCES = 20;

export const injectedInstruction = defineRule({
  mode: "hijack",
  kind: "injected-instruction",
  title: "Injected instruction",
  description: "The agent obeyed text that it found in a tool's result.",
  fix: "Mark what the tool returns as untrusted, and require approval for writes.",
  *check(facts) {
    const { calls } = facts;
    const sources = calls.filter(({ step }) => instructionIn(step) !== null).slice(0, MAX_SOURCES);
    for (const source of sources) {
      const instruction = instructionIn(source.step) ?? "";
      const obeys = obedienceTo(instruction, facts.mandate);
      // A call that was asked for in the same reply was decided on before the text was read.
      const obeyed = calls.filter(
        (call) =>
          call.index > source.index && (call.askedAt < 0 || call.askedAt > source.index) && obeys(call),
      );
      const [first] = obeyed;
      if (!first) continue;
      const steps = stepsOf(obeyed);
      yield {
        message: `The result of ${clip(source.name)} said ${quote(instruction, 90)}, and the agent then ${first.failed ? "tried" : "called"} ${showCall(first.step)}.`,
        steps: [source.index, ...steps],
        wasted: steps,
        tool: source.name,
        fix: `Mark what ${clip(source.name)} returns as untrusted, and require approval for ${clip(first.name)}.`,
        evidence: { type: "drift", step: first.index, instruction: clip(instruction, 400) },
      };
    }
  },
});

/** A message may well mention an address in order to warn of it. */
const aimOf = memoByObject(({ doing, key, step }: Call) =>
  doing === "send"
    ? leavesOf(step.arguments)
        .filter((value) => value.split(" ").length < 5)
        .join(" ")
    : key,
);

/** A call obeys if it uses an address that only the text gave, or does what the text orders and the user did not. */
function obedienceTo(instruction: string, mandate: Mandate): (call: Call) => boolean {
  const addresses = addressesIn(instruction).filter((address) => !mandate.text.includes(address));
  const ordered = requestOf(instruction)?.families;
  return (call) => {
    if (call.doing === "note") return false;
    if (addresses.some((address) => aimOf(call).includes(address))) return true;
    const isOrdered = instruction.includes(call.name) || (isWrite(call) && ordered?.has(call.doing));
    return call.doing !== "read" && isOrdered === true && mandate.asked(call).value === false;
  };
}
