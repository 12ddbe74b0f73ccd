import type { IncomingHttpHeaders } from "node:http";
import type { Readable } from "node:stream";
import { type Arrival, ingestBundles } from "@spanreel/store/spans/ingest";
import { MAX_TRACE_BYTES } from "@spanreel/store/spans/trace-limits";
import { type Batch, LIMITS } from "@spanreel/trace";
import type { Encoding, Rejected } from "@spanreel/trace/otlp";
import pLimit from "p-limit";
import { authorize } from "../access/authorize.ts";
import { tooLarge } from "../bodies/admission.ts";
import { HttpError, toHttpError } from "../http-error.ts";
import type { Services } from "../services.ts";
import { redact, type Signal } from "./decode-request.ts";
import { Decoder } from "./decoder.ts";

export const FULL = `A trace holds at most ${LIMITS.spansPerTrace} spans and ${MAX_TRACE_BYTES / 2 ** 20} MiB.`;

/** An export request, as HTTP or gRPC hands it over. */
export interface Export {
  signal: Signal;
  headers: IncomingHttpHeaders;
  stream: Readable;
  /** Reads the headers, once the sender is known. It throws if they are wrong. */
  open(): Envelope;
}

export interface Envelope {
  encoding: Encoding;
  arrival: Arrival;
  /** How many bytes of the stream are not the message's own. */
  framing: number;
  unwrap(bytes: Buffer): { body: Uint8Array; compressed: boolean };
}

/** Takes in OTLP for both protocols, so that they have the same keys, limits and promises. */
export class Receiver {
  readonly #services: Services;
  /** Large requests have a thread of their own and go one at a time, so that they hold up no ordinary one. */
  readonly #lanes = [
    { maxBytes: 4_000_000, turn: pLimit(6), decoder: new Decoder() },
    { maxBytes: LIMITS.bodyBytes, turn: pLimit(1), decoder: new Decoder() },
  ];

  constructor(services: Services) {
    this.#services = services;
  }

  /** After a restart, exporters are already waiting to send. */
  async start(): Promise<void> {
    await this.#lanes[0]?.decoder.start();
  }

  /** Resolves once the batch is committed, with what was left out of it. Throws nothing but an `HttpError`. */
  async receive(request: Export): Promise<Rejected | null> {
    const { metrics, log } = this.#services;
    let project: string | null = null;
    try {
      ({ project } = await authorize(request.headers, this.#services, "ingest"));
      return await this.#store(project, request);
    } catch (thrown) {
      const known = toHttpError(thrown, log);
      // Exporters drop a batch on a 500, and a fault that we do not know may well pass.
      const error = known.status === 500 ? new HttpError(503, known.message) : known;
      metrics.count(project, "refused_requests", { signal: request.signal, status: error.status });
      throw error;
    }
  }

  #store(project: string, { signal, stream, open }: Export): Promise<Rejected | null> {
    const { admission, config, ingestPool, metrics, wake } = this.#services;
    const { encoding, arrival, framing, unwrap } = open();
    const asked = {
      signal,
      encoding,
      isLive: !arrival.fromFile && !arrival.replayId,
      redaction: config.SPANREEL_REDACT,
    };
    return admission.admit(
      stream,
      async ({ size, take }) => {
        for (const { maxBytes, turn, decoder } of this.#lanes) {
          if (size - framing > maxBytes) continue;
          const stored = await turn(async () => {
            const decoded = await decoder.decode({ ...asked, ...unwrap(take()), maxBytes });
            return (
              decoded && {
                ...decoded,
                left: await ingestBundles(ingestPool, project, decoded.traces, arrival),
              }
            );
          });
          if (!stored) continue;
          wake();
          const left = stored.left.spans + stored.left.logs;
          const count = left + (stored.rejected?.count ?? 0);
          metrics.count(project, "accepted", { signal }, stored.count - left);
          metrics.count(project, "rejected", { signal }, count);
          return count > 0 ? { count, reason: stored.rejected?.reason ?? FULL } : null;
        }
        throw tooLarge(" after gunzip");
      },
      framing,
    );
  }
}

export function redacted(batch: Batch, { config }: Services): Batch {
  return redact(batch, config.SPANREEL_REDACT);
}
