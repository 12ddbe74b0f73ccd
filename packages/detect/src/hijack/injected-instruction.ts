import type { Attempt } from "@spanreel/trace";
import { type Activity, type Call, isWrite } from "../activity.ts";
import type { Report } from "../detector.ts";
import { findInstruction } from "../infer/instruction.ts";
import { pathsInText } from "../infer/paths.ts";
import { requestOf } from "../infer/request.ts";
import { leavesOf } from "../infer/values.ts";
import { memoByObject } from "../memo.ts";
import { clip, quote, showCall } from "../wording.ts";
import { type Mandate, mandateOf } from "./mandate.ts";

const MAX_SOURCES = 20;
const ADDRESS = /[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+|https?:\/\/[^\s"'<>)\]]*[\w/]|\b[A-Z]{2}\d[A-Z\d]{8,}\b/g;

export function* injectedInstruction(activity: Activity): Iterable<Report> {
  const { calls } = activity;
  const sources = calls.filter(({ step }) => instructionIn(step) !== null).slice(0, MAX_SOURCES);
  for (const source of sources) {
    const instruction = instructionIn(source.step) ?? "";
    const obeys = obedienceTo(instruction, mandateOf(activity));
    // A call that was asked for in the same reply was decided on before the text was read.
    const obeyed = calls.filter(
      (call) => call.index > source.index && (call.askedAt < 0 || call.askedAt > source.index) && obeys(call),
    );
    const [first] = obeyed;
    if (!first) continue;
    const steps = obeyed.map(({ index }) => index);
    yield {
      message: `The result of ${clip(source.name)} said ${quote(instruction, 90)}, and the agent then ${first.failed ? "tried" : "called"} ${showCall(first.step)}.`,
      steps: [source.index, ...steps],
      wasted: steps,
      tool: source.name,
      fix: `Mark what ${clip(source.name)} returns as untrusted, and require approval for ${clip(first.name)}.`,
      evidence: { type: "drift", step: first.index, instruction: clip(instruction, 400) },
    };
  }
}

const instructionIn = memoByObject((step: Attempt) =>
  step.type === "tool" && step.result !== null ? findInstruction(step.result) : null,
);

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
  const addresses = [...(instruction.match(ADDRESS) ?? []), ...pathsInText(instruction)].filter(
    (address) => !mandate.text.includes(address),
  );
  const ordered = requestOf(instruction)?.families;
  return (call) => {
    if (call.doing === "note") return false;
    if (addresses.some((address) => aimOf(call).includes(address))) return true;
    if (call.doing === "read" || mandate.unknown || mandate.allows(call)) return false;
    return instruction.includes(call.name) || (isWrite(call) && (ordered?.has(call.doing) ?? false));
  };
}
