import { mergeFacts, type SpanFacts } from "../dialects/facts.ts";
import type { ModelCall, Usage } from "../step.ts";
import type { SpanNode } from "./tree.ts";
import { withoutTwins } from "./twins.ts";
import { excludesCache, usageOf } from "./usage.ts";

/** One call of a model, from all the spans that describe it. */
export interface ModelSpan {
  facts: SpanFacts;
  usage: Usage | null;
  response: ModelCall["response"];
}

/** These are traced through callbacks, out of sight of the client that they call. */
const FRAMEWORK = /langchain|llama.?index/i;

/**
 * The model calls among some nodes. A framework, its model class and the client may each wrap one call in a
 * span: the innermost is the call, and the others add what it lacks.
 */
export function modelSpans(nodes: readonly SpanNode[]): Map<SpanNode, ModelSpan> {
  const wrapperOf = new Map<SpanNode, SpanNode | undefined>();
  const lastInside = new Map<SpanNode, SpanNode>();
  for (const node of nodes) {
    const { parent, facts } = node;
    if (!parent || facts.role === "tool" || facts.role === "agent") continue;
    const wrapper = parent.facts.role === "model" ? parent : wrapperOf.get(parent);
    wrapperOf.set(node, wrapper);
    if (wrapper && facts.role === "model") lastInside.set(wrapper, node);
  }

  const innermost = nodes
    .filter((node) => node.facts.role === "model" && !lastInside.has(node))
    .map((node) => {
      let [inner, facts] = [node, node.facts];
      // Earlier calls inside one wrapper were attempts that it retried.
      for (
        let outer = wrapperOf.get(inner);
        outer && lastInside.get(outer) === inner;
        outer = wrapperOf.get(outer)
      ) {
        [inner, facts] = [outer, combine(facts, outer.facts)];
      }
      return { node, facts, emitter: `${node.span.source.scope.name} ${facts.provider} ${facts.model}` };
    });
  const calls = withoutTwins(innermost, combine);

  // More cached tokens than input proves that an instrumentation leaves them out, in its other calls too.
  const excluding = new Set(calls.filter(({ facts }) => excludesCache(facts)).map(({ emitter }) => emitter));
  return new Map(
    calls.map(({ node, facts, emitter }) => [
      node,
      { facts, usage: usageOf(facts, excluding.has(emitter)), response: responseOf(facts, emitter) },
    ]),
  );
}

function responseOf({ responseId: id }: SpanFacts, emitter: string): ModelCall["response"] {
  return id === undefined ? undefined : { id, seenBy: FRAMEWORK.test(emitter) ? "framework" : "client" };
}

/** The client knows the provider and the usage best, and the framework the whole conversation. */
function combine(inner: SpanFacts, outer: SpanFacts): SpanFacts {
  const { system, input, output, tools } = outer;
  const settings = { ...outer.settings, ...inner.settings };
  return mergeFacts({ system, input, output, tools, settings }, inner, outer);
}
