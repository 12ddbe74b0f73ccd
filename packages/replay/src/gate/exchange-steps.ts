import { type Step, type SubAgent, stringifyJson, type ToolCall } from "@spanreel/trace";
import type { TurnStep } from "../play/turns.ts";
import type { Exchange } from "./exchange-log.ts";

/** An order that does not depend on which request came first: the recording's, and then one conversation at a time. */
function inOrder(exchanges: readonly Exchange[]): Exchange[] {
  const [chains, ends] = [chainsOf(exchanges), new Map<Exchange | undefined, number>()];
  for (const [at, exchange] of exchanges.entries()) ends.set(chains.get(exchange), at);
  const hosts = hostsOf(exchanges, chains);
  // The conversation that ends last gives the answer. Sub-agents are moved under their calls later.
  const rankOf = (exchange: Exchange): number[] => [
    exchange.turn,
    exchange.line?.at ?? Infinity,
    hosts.has(chains.get(exchange)) ? Infinity : (ends.get(chains.get(exchange)) ?? 0),
    exchanges.indexOf(chains.get(exchange) ?? exchange),
  ];
  const ranked = exchanges.map((exchange) => ({ exchange, rank: rankOf(exchange) }));
  const compare = (a: number[], b: number[]): number =>
    a.map((value, at) => Math.sign(value - (b[at] ?? 0))).find(Boolean) ?? 0;
  return ranked.sort((a, b) => compare(a.rank, b.rank)).map(({ exchange }) => exchange);
}

/** The steps of a run whose exchanges are given in the order in which they began. */
export function stepsOfExchanges(exchanges: readonly Exchange[], isConversation: boolean): TurnStep[] {
  const chains = chainsOf(exchanges);
  const hosts = hostsOf(exchanges, chains);
  // A recorded sub-agent names its call by the recording's id.
  const played = new Map(
    exchanges.flatMap(({ line, results }) =>
      results.map((result, at) => [line?.results[at]?.spanId, result.spanId]),
    ),
  );
  function subAgentOf(exchange: Exchange): SubAgent | null {
    const first = chains.get(exchange) ?? exchange;
    const recorded = (exchange.line ?? first.line)?.step.subAgent;
    if (recorded) return { ...recorded, callSpanId: recorded.callSpanId && played.get(recorded.callSpanId) };
    const host = hosts.get(first);
    return host
      ? { name: host.name, spanId: `agent of ${first.step.spanId}`, callSpanId: host.spanId }
      : null;
  }

  const lastOfThread = new Map<string | undefined, Exchange>();
  return inOrder(exchanges).flatMap((exchange) => {
    const { said, providerCalls, step, results, previous, turn } = exchange;
    const subAgent = subAgentOf(exchange);
    const before = lastOfThread.get(subAgent?.spanId);
    lastOfThread.set(subAgent?.spanId, exchange);
    const follows = previous && previous !== before ? previous.step.spanId : undefined;
    const words = said.map((words) => ({
      ...words,
      afresh: before && !previous ? (true as const) : undefined,
    }));
    const steps: Step[] = [...words, ...providerCalls, { ...step, follows }, ...results];
    return steps.map((own) => ({ ...own, subAgent, ...(isConversation && { turn }) }));
  });
}

/** For each exchange, the first of its conversation in the same turn. */
function chainsOf(exchanges: readonly Exchange[]): Map<Exchange, Exchange> {
  const firsts = new Map<Exchange, Exchange>();
  for (const exchange of exchanges) {
    const { previous, turn } = exchange;
    firsts.set(exchange, (previous?.turn === turn && firsts.get(previous)) || exchange);
  }
  return firsts;
}

/** A live conversation that began and ended while the program ran a tool is that tool's sub-agent. */
function hostsOf(
  exchanges: readonly Exchange[],
  chains: Map<Exchange, Exchange>,
): Map<Exchange | undefined, ToolCall> {
  const endedAt = new Map(exchanges.map((exchange) => [chains.get(exchange), exchange.step.endedAt ?? 0]));
  const hosts = new Map<Exchange | undefined, ToolCall>();
  for (const first of new Set(chains.values())) {
    if (first.line || first.previous) continue;
    const around = first.during.filter(
      (call) => call.outcome !== "unknown" && (call.endedAt ?? 0) > (endedAt.get(first) ?? 0),
    );
    const words = stringifyJson(first.said.map(({ text }) => text));
    const isGiven = ({ arguments: args }: ToolCall): boolean =>
      Object.values(Object(args)).some((value) => words.includes(stringifyJson(value).slice(1, -1) || "\0"));
    const host = around.findLast(isGiven) ?? around.at(-1);
    if (host) hosts.set(first, host);
  }
  return hosts;
}
