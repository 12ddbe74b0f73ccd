import { loadTrace, traceVersion } from "@spanreel/store/spans/load";
import type { Run, Span } from "@spanreel/trace";
import { LRUCache } from "lru-cache";
import { notFound } from "next/navigation";
import { currentProject } from "../../data/project.ts";

export interface OpenTrace {
  run: Run;
  spans: Span[];
}

/** Each click on a step asks for its trace again, and a long one takes a while to derive. */
const RECENT = Symbol.for("spanreel.recentTraces");
// On the global object, since Next gives pages and routes a copy each of this module.
const recent: LRUCache<string, OpenTrace> =
  Reflect.get(globalThis, RECENT) ??
  new LRUCache({ max: 8, maxSize: 30_000, ttl: 60_000, ttlAutopurge: true });
Reflect.set(globalThis, RECENT, recent);

export async function openTrace(given: string): Promise<OpenTrace> {
  const { store, project, prices } = await currentProject();
  const id = /^[\da-f]{32}$/i.test(given) ? given.toLowerCase() : notFound();
  const key = `${project} ${id} ${(await traceVersion(store, project, id)) ?? notFound()}`;
  const trace =
    recent.get(key) ?? (await loadTrace(store, project, id, prices, { withoutBlobs: true })) ?? notFound();
  recent.set(key, trace, { size: trace.spans.length + 1 });
  return trace;
}
