import { Growth } from "../growth.ts";
import type { Log } from "../importers/importer.ts";
import type { Batch } from "../span.ts";
import { type Input, type ReadOptions, readInputs } from "./read-files.ts";

/**
 * What a first pass over the files shows, so that the second can give each run once and then forget it: which
 * logs another has grown from, and how many records each trace is spread over.
 */
export class Survey {
  /** For each key of a log, whether more than one has it. Only those need to be compared. */
  readonly #isShared = new Map<string, boolean>();
  readonly #growth = new Growth();
  readonly #batchesLeft = new Map<string, number>();
  #hasPipe = false;

  static async of(inputs: readonly Input[], options: ReadOptions): Promise<Survey> {
    const survey = new Survey();
    survey.#hasPipe = inputs.some(({ type }) => type === "pipe");
    const wants = (log: Log): boolean => {
      if (log.key !== null && survey.#isShared.has(log.key)) survey.#growth.note(log.version());
      if (log.key !== null) survey.#isShared.set(log.key, survey.#isShared.has(log.key));
      return false;
    };
    const files = inputs.filter(({ type }) => type !== "pipe");
    for await (const entry of readInputs(files, { ...options, wants })) {
      if (entry.type !== "batch") continue;
      for (const id of tracesIn(entry.batch))
        survey.#batchesLeft.set(id, (survey.#batchesLeft.get(id) ?? 0) + 1);
    }
    return survey;
  }

  /** Whether no other log is known to have grown from this one. What a pipe holds is known only as it comes. */
  isLatest(log: Log): boolean {
    if (log.key === null || !(this.#hasPipe || this.#isShared.get(log.key))) return true;
    const version = log.version();
    this.#growth.note(version);
    return !this.#growth.isOutgrown(version);
  }

  /** The traces of which this batch is the last. */
  completedBy(batch: Batch): string[] {
    if (this.#hasPipe) return [];
    return [...tracesIn(batch)].filter((id) => {
      const left = (this.#batchesLeft.get(id) ?? 0) - 1;
      if (left > 0) this.#batchesLeft.set(id, left);
      else this.#batchesLeft.delete(id);
      return left === 0;
    });
  }
}

function tracesIn({ spans, logs }: Batch): Set<string> {
  return new Set([...spans, ...logs].map(({ traceId }) => traceId));
}
