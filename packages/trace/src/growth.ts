import { z } from "zod";
import { groupBy } from "./group-by.ts";
import type { Span } from "./span.ts";

const id = z.string().regex(/^[\da-f]{32}$/);

/** How far a session or a chat log had got when it was read, by which a later copy is known to have grown from it. */
export const logVersionSchema = z.object({
  /** The same for every copy of one log. Logs that share an id and an opening by chance have it in common too. */
  key: id,
  /** The trace id that this copy has when no earlier one is known. */
  traceId: id,
  /** Changes with anything in the log. */
  digest: id,
  /** Goes up as the log grows. */
  size: z.int().min(0),
  /** A digest of the log up to each of its parts. A log has grown from one whose last digest is in its trail. */
  trail: z.array(z.string().max(32)).min(1),
  /** The trace ids that its shorter copies had, for those that were stored with no version. */
  formerIds: z.array(id),
});
export type LogVersion = z.infer<typeof logVersionSchema>;

/** A trace to which no other record can add. */
export interface WholeLog {
  version: LogVersion;
  spans: Span[];
}

export interface StoredLog {
  traceId: string;
  spanCount: number;
  /** What `placeLogs` gave when it was written. Null for a trace that came from an export or an earlier release. */
  version: string | null;
}

/** Spans that take the place of all that their trace holds. */
export interface LogWrite {
  traceId: string;
  key: string;
  version: string;
  spans: Span[];
}

/** Beside the traces with its key, these may be a log's earlier self. */
export function idsToLookUp({ version }: WholeLog): string[] {
  return [version.traceId, ...version.formerIds];
}

interface Copy {
  traceId: string;
  version: Omit<LogVersion, "formerIds">;
}

/** Decides which trace each arriving log belongs to, and which of them hold anything new. */
export function placeLogs(
  logs: readonly WholeLog[],
  stored: readonly StoredLog[],
): { traceIds: string[]; writes: LogWrite[] } {
  const unversioned = new Map(stored.filter(({ version }) => !version).map((log) => [log.traceId, log]));
  const copies: Map<string, Copy[]> = groupBy(
    stored.flatMap(({ traceId, version }): Copy[] =>
      version ? [{ traceId, version: JSON.parse(version) }] : [],
    ),
    ({ version }) => version.key,
  );
  const writes = new Map<string, LogWrite>();

  const traceIds = logs.map(({ version: { formerIds, ...version }, spans }) => {
    const namesakes = copies.get(version.key) ?? [];
    const known = selfAmong(namesakes, version);
    if (known && !isNewer(version, known.version)) return known.traceId;
    const former = known
      ? undefined
      : unversioned.get([...formerIds, version.traceId].findLast((id) => unversioned.has(id)) ?? "");
    if (former && former.spanCount > spans.length) return former.traceId;

    const traceId = (known ?? former)?.traceId ?? version.traceId;
    unversioned.delete(traceId);
    copies.set(version.key, [...namesakes.filter((copy) => copy !== known), { traceId, version }]);
    writes.set(traceId, {
      traceId,
      key: version.key,
      version: JSON.stringify(version),
      spans: spans.map((span) => (span.traceId === traceId ? span : { ...span, traceId })),
    });
    return traceId;
  });
  return { traceIds, writes: [...writes.values()] };
}

function selfAmong(copies: readonly Copy[], version: Copy["version"]): Copy | undefined {
  return (
    copies.find((copy) => copy.traceId === version.traceId || copy.version.traceId === version.traceId) ??
    copies.find((copy) => hasGrownFrom(version, copy.version)) ??
    copies.find((copy) => hasGrownFrom(copy.version, version))
  );
}

function hasGrownFrom(later: Copy["version"], earlier: Copy["version"]): boolean {
  return later.size > earlier.size && later.trail.includes(earlier.trail.at(-1) ?? "");
}

/** A session may change and not grow, as when it is scored again. */
function isNewer(arriving: Copy["version"], stored: Copy["version"]): boolean {
  return arriving.size === stored.size ? arriving.digest !== stored.digest : arriving.size > stored.size;
}

/** Tells, with no server, which logs are only the beginning of another. It holds digests, never the logs. */
export class Growth {
  /** For each digest, the size of the largest log that has it in its trail. */
  readonly #largest = new Map<string, number>();

  note({ trail, size }: LogVersion): void {
    for (const digest of trail) this.#largest.set(digest, Math.max(size, this.#largest.get(digest) ?? 0));
  }

  isOutgrown({ trail, size }: LogVersion): boolean {
    return (this.#largest.get(trail.at(-1) ?? "") ?? 0) > size;
  }
}
