import type { SpanFacts } from "../dialects/facts.ts";
import { canonicalJson } from "../json.ts";
import { readMessages } from "../messages/messages.ts";
import type { Usage } from "../step.ts";
import { replyOf } from "./span-steps.ts";
import { byStartOutermostFirst, type SpanNode } from "./tree.ts";
import { usageOf } from "./usage.ts";

export interface Described {
  node: SpanNode;
  facts: SpanFacts;
  emitter: string;
}

/** How many calls that started before it are looked at for a call's twin. */
const TWIN_WINDOW = 64;

/** Two instrumentations may each record a call, and neither span be inside the other. The earlier takes in the later. */
export function withoutTwins(
  calls: Described[],
  combine: (inner: SpanFacts, outer: SpanFacts) => SpanFacts,
): Described[] {
  if (new Set(calls.map(({ node }) => node.span.source.scope.name)).size < 2) return calls;
  const kept: Described[] = [];
  const paired = new Set<Described>();
  for (const call of calls.toSorted((a, b) => byStartOutermostFirst(a.node, b.node))) {
    const twin = kept.slice(-TWIN_WINDOW).find((earlier) => !paired.has(earlier) && areTwins(earlier, call));
    if (twin)
      paired.add(Object.assign(twin, { facts: combine(call.facts, twin.facts), emitter: call.emitter }));
    else kept.push(call);
  }
  return kept;
}

function areTwins(
  { node: { span: a }, facts: first }: Described,
  { node: { span: b }, facts: second }: Described,
): boolean {
  if (a.source.scope.name === b.source.scope.name || b.startTime >= a.endTime) return false;
  if (!mayBeOneModel(first.model ?? "", second.model ?? "")) return false;
  const [one, other] = [first, second].map((facts) => usageOf(facts, false));
  // Their input counts may differ by the cache, which only some include.
  const inputsOf = (usage: Usage): number[] => [
    usage.inputTokens,
    usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens,
  ];
  if (one && other)
    return (
      one.outputTokens === other.outputTokens &&
      inputsOf(one).some((count) => inputsOf(other).includes(count))
    );
  return gistOf(first) !== "" && gistOf(first) === gistOf(second);
}

/** One may give the name that was asked for, and the other add its date or its provider. */
function mayBeOneModel(a: string, b: string): boolean {
  return a.includes(b) || b.includes(a);
}

const gists = new WeakMap<SpanFacts, string>();

function gistOf(facts: SpanFacts): string {
  let gist = gists.get(facts);
  if (gist === undefined) {
    const { text, calls } = replyOf(readMessages(facts.output, "assistant"));
    gist = (text ?? "") + calls.map((call) => canonicalJson([call.name, call.arguments])).join();
    gists.set(facts, gist);
  }
  return gist;
}
