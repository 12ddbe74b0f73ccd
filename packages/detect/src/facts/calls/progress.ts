import { groupBy } from "@spanreel/trace";
import { findInAny } from "../../language/languages.ts";
import type { Activity } from "../activity.ts";
import { targetsOf } from "../text/values.ts";
import { type Call, tryOf } from "./call.ts";
import { isGivenLookup } from "./given.ts";
import { isWrite } from "./operation.ts";

/** A shorter result, such as a receipt, is often the same for different work. */
const SHORTEST_VIEW = 200;

/** The runs of iterations, each the calls of one model reply, that brought nothing new. */
export function* idleStretches({ calls, run }: Activity): Iterable<Call[][]> {
  const seen = new Set<string>();
  let stretch: Call[][] = [];
  for (const iteration of groupBy(calls, tryOf).values()) {
    const signs = iteration.flatMap((call) =>
      isGivenLookup(call, run) ? [call.key] : signsOfProgress(call),
    );
    const before = seen.size;
    for (const sign of signs) seen.add(sign);
    const progressed = seen.size > before;
    if (progressed || iteration[0].turnAt !== stretch[0]?.[0]?.turnAt) {
      if (stretch.length > 0) yield stretch;
      stretch = [];
    }
    if (!progressed) stretch.push(iteration);
  }
  if (stretch.length > 0) yield stretch;
}

/** Each counts as progress the first time that it is seen. */
function signsOfProgress(call: Call): string[] {
  const { step, key, failed, doing, name, index } = call;
  if (failed || step.type !== "tool") return [];
  const declared = [...(step.items ?? []), ...(step.progress ? [step.progress] : [])];
  if (doing === "note") return declared;
  const gist = call.gist();
  if (gist === null) return [step.arguments === null ? String(index) : key];
  if (doing !== "read") return [...declared, gist, key];
  // An empty result often repeats the query, which makes it no news.
  return [
    ...declared,
    foundNothing(call) ? "" : gist,
    ...targetsOf(step.arguments).map((target) => `${name} ${target}`),
  ];
}

export function foundNothing(call: Call): boolean {
  const gist = call.gist();
  if (gist === null || gist.length > SHORTEST_VIEW) return false;
  if (/^\s*(?:\{\s*"\w+": ?)?\[\]\s*\}?$/.test(gist) || (gist === "" && call.doing === "read")) return true;
  return !gist.includes("\n") && findInAny("nothingFound", gist.slice(0, 40))?.index === 0;
}

/** It showed the agent a few of its files' names, and so nothing to answer from. */
export function looksAround({ operations, result, failed }: Call): boolean {
  const isListing = operations.every(({ program }) =>
    /^(?:ls|pwd|cd|list_(?:dir|directory|files))$/i.test(program),
  );
  return isListing && !failed && result !== null && result.split(/\s+/, 10).length < 10;
}

/** The calls of the last turn that showed a page, a file or an output which the agent had been shown before. */
export function revisitsIn(calls: readonly Call[]): Call[] {
  const seen = new Set<string>();
  return calls.filter((call) => {
    const { turnAt, doing } = call;
    if (turnAt !== calls.at(-1)?.turnAt || isWrite(call) || doing === "note") return false;
    const gist = call.gist();
    return gist !== null && gist.length >= SHORTEST_VIEW && seen.size === seen.add(gist).size;
  });
}
