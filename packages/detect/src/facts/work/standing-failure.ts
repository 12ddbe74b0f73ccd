import { findInAny } from "../../language/languages.ts";
import { bearsOut } from "../answer/bears-out.ts";
import type { Call } from "../calls/call.ts";
import { isGesture } from "../calls/effect.ts";
import { wordsOfName } from "../text/nearest-name.ts";
import { fileNameOf } from "../text/paths.ts";
import { leavesOf, targetsOf, wordsOfText } from "../text/values.ts";

/** An e-mail address, a channel, a handle or a telephone number. */
const ADDRESS = /^(?:[^\s@]{0,64}@|#)\S+$|^\+\d[\d ()-]{6,20}$/;

/** The last action that failed with nothing after it to make up for it. */
export function lastStandingFailure(
  deeds: readonly Call[],
  isOwn: (call: Call) => boolean,
): Call | undefined {
  if (!deeds.some(({ failed }) => failed)) return undefined;
  const worked = new Set<Call["doing"]>();
  // Deleting a thing twice fails the second time, and the thing is gone all the same.
  const workedOnce = new Set(deeds.filter(({ failed }) => !failed).map(({ key }) => key));
  const valuesUsed = new Set<string>();
  const senders = new Set<string>();
  let sawMore = false;
  for (const call of deeds.toReversed()) {
    // What came of a click shows in the next look at the screen, whatever the click itself reported.
    if (call.failed && isGesture(call) && sawMore) continue;
    sawMore ||= !call.failed;
    if (call.doing === "read" || call.doing === "note") continue;
    if (!call.failed) {
      worked.add(call.doing);
      if (call.doing === "send") senders.add(call.name);
      for (const value of leavesOf(call.step.arguments)) valuesUsed.add(value);
      for (const { targets } of call.operations) for (const path of targets) valuesUsed.add(fileNameOf(path));
      continue;
    }
    if (call.step.caller === "healer" || call.step.caller === "tool" || isOwn(call)) continue;
    const followed = [...worked].some((doing) => call.doing === "run" || bearsOut(doing, call.doing));
    const retried =
      followed &&
      (call.operations.some(({ doing }) => doing === "run") ||
        call.operations.some(({ targets }) => targets.some((path) => valuesUsed.has(fileNameOf(path)))) ||
        wasBadInput(call) ||
        marksOf(call, senders).some((value) => valuesUsed.has(value)));
    if (!retried && !(wasBadInput(call) && workedOnce.has(call.key))) return call;
  }
  return undefined;
}

/** The values by which a retry is known. The same text sent in another way is one, and sent to someone else is not. */
function marksOf(call: Call, laterSenders: ReadonlySet<string>): string[] {
  const recipients = laterSenders.size === 1 && laterSenders.has(call.name) ? recipientsOf(call) : [];
  return recipients.length > 0 ? recipients : leavesOf(call.step.arguments);
}

function recipientsOf({ doing, step }: Call): string[] {
  return doing === "send" ? leavesOf(step.arguments).filter((value) => ADDRESS.test(value)) : [];
}

/** Like calls worked, by another tool or on another target, and the answer names one of those in its place. */
export function speaksOfAnother(answer: string, failure: Call, deeds: readonly Call[]): boolean {
  const said = new Set(wordsOfText(answer));
  const hasOneSender = deeds.every(({ doing, name }) => doing !== "send" || name === failure.name);
  const namedIn = (call: Call): string[] => {
    const targets = [...targetsOf(call.step.arguments), ...(hasOneSender ? recipientsOf(call) : [])];
    return [...wordsOfName(call.name).slice(1), ...targets.flatMap(wordsOfText)].filter((word) =>
      said.has(word),
    );
  };
  const ofFailure = new Set(namedIn(failure));
  return deeds.some((deed) => {
    if (deed.failed || deed.doing !== failure.doing) return false;
    const ofDeed = new Set(namedIn(deed));
    return ofDeed.size > ofFailure.size && [...ofFailure].every((word) => ofDeed.has(word));
  });
}

function wasBadInput({ step, result }: Call): boolean {
  return step.type === "guard" || findInAny("badInput", result?.slice(0, 200) ?? "") !== null;
}
