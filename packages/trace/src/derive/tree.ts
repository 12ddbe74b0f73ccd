import { Attr } from "../attributes.ts";
import type { SpanFacts } from "../dialects/facts.ts";
import { factsOf, REVISIONS } from "../dialects/index.ts";
import type { Span } from "../span.ts";

export interface SpanNode {
  span: Span;
  facts: SpanFacts;
  parent: SpanNode | null;
  children: SpanNode[];
  /** Made from a `start` span, for an agent whose own span has not ended. */
  standIn?: true;
}

const NEVER = 2n ** 63n;

/**
 * Every span once, a parent before its children and siblings as they happened, whatever order they came in.
 * No step recurses, since a trace may be as deep as it is long.
 */
export function spanTree(spans: readonly Span[]): SpanNode[] {
  const nodes = new Map<string, SpanNode>();
  for (const span of spans) {
    if (!nodes.has(span.spanId))
      nodes.set(span.spanId, { span, facts: factsOf(span), parent: null, children: [] });
  }
  for (const node of [...nodes.values()]) {
    const id = node.span.parentSpanId;
    if (node.facts.role === "start" && id !== null && !nodes.has(id)) nodes.set(id, standInFor(id, node));
  }
  for (const node of nodes.values()) node.parent = nodes.get(node.span.parentSpanId ?? "") ?? null;
  breakCycles(nodes.values());

  const roots: SpanNode[] = [];
  for (const node of nodes.values()) (node.parent?.children ?? roots).push(node);

  const ordered: SpanNode[] = [];
  const stack = revised(arrange(roots), null).reverse();
  for (let node = stack.pop(); node; node = stack.pop()) {
    ordered.push(node);
    node.children = revised(arrange(node.children), node);
    for (const child of node.children.toReversed()) stack.push(child);
  }
  return ordered;
}

const [SERVER, CONSUMER] = [2, 5];

/** Whether a span is where this process took the work up, so that its parent may never be sent here. */
export function isEntry({ span, facts }: SpanNode): boolean {
  return (
    span.hasRemoteParent === true ||
    span.kind === SERVER ||
    span.kind === CONSUMER ||
    facts.role === "workflow"
  );
}

function standInFor(spanId: string, { span, facts }: SpanNode): SpanNode {
  return {
    span: {
      ...span,
      spanId,
      parentSpanId: null,
      name: `invoke_agent ${facts.agent ?? ""}`,
      endTime: NEVER,
      attributes: {},
    },
    facts: { role: "agent", agent: facts.agent },
    parent: null,
    children: [],
    standIn: true,
  };
}

/** Spans that are their own ancestors would never be reached. The earliest of each ring becomes a root. */
function breakCycles(nodes: Iterable<SpanNode>): void {
  const seen = new Set<SpanNode>();
  for (const start of nodes) {
    const path: SpanNode[] = [];
    let node: SpanNode | null = start;
    for (; node && !seen.has(node); node = node.parent) {
      seen.add(node);
      path.push(node);
    }
    const ring = node && path.includes(node) ? path.slice(path.indexOf(node)) : [];
    const [earliest] = ring.sort(byTime);
    if (earliest) earliest.parent = null;
  }
}

function revised(siblings: SpanNode[], parent: SpanNode | null): SpanNode[] {
  if (siblings.length > 0) for (const revise of REVISIONS) revise(siblings, parent);
  return siblings;
}

function arrange(siblings: SpanNode[]): SpanNode[] {
  if (siblings.length < 2) return siblings;
  const kept = siblings.some(({ facts }) => facts.role === "agent") ? adoptByTime(siblings) : siblings;
  return kept.sort(kept.every(({ span }) => Attr.order in span.attributes) ? byOrder : byTime);
}

/**
 * Puts back what lost its place: a span whose parent is missing goes under the agent that was running, and an
 * agent that ran inside another's tool call goes under that call. Gives the siblings that are left.
 */
function adoptByTime(siblings: SpanNode[]): SpanNode[] {
  const agents = siblings.filter(({ facts }) => facts.role === "agent");
  const calls = new Set(
    agents.flatMap(({ children }) => children.filter(({ facts }) => facts.role === "tool")),
  );
  const open: SpanNode[] = [];
  const kept: SpanNode[] = [];
  for (const node of [...siblings, ...calls].sort(byStartOutermostFirst)) {
    while (open.length > 0 && (open.at(-1)?.span.endTime ?? 0n) < node.span.endTime) open.pop();
    const around = open.at(-1);
    if (!calls.has(node)) {
      const host = around && hostFor(node, around);
      host?.children.push(node);
      if (host) node.parent = host;
      else kept.push(node);
    }
    if (calls.has(node) ? node.parent === around : node.facts.role === "agent") open.push(node);
  }
  return kept;
}

function hostFor(node: SpanNode, around: SpanNode): SpanNode | null {
  const inCall = around.facts.role === "tool";
  if (node.facts.role === "agent" && inCall) return around;
  const isOrphan = node.parent === null && (node.span.parentSpanId !== null || node.standIn);
  if (!isOrphan) return null;
  return inCall ? around.parent : around;
}

function compare<Value extends bigint | number | string>(a: Value, b: Value): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

function byTime({ span: a }: SpanNode, { span: b }: SpanNode): number {
  return compare(a.startTime, b.startTime) || compare(a.endTime, b.endTime) || compare(a.spanId, b.spanId);
}

export function byStartOutermostFirst(a: SpanNode, b: SpanNode): number {
  return (
    compare(a.span.startTime, b.span.startTime) || compare(b.span.endTime, a.span.endTime) || byTime(a, b)
  );
}

function byOrder(a: SpanNode, b: SpanNode): number {
  return (
    compare(Number(a.span.attributes[Attr.order]), Number(b.span.attributes[Attr.order])) || byTime(a, b)
  );
}
