import type { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import { LIMITS } from "@spanreel/trace";
import { HttpError } from "../http-error.ts";

/** Room for two bodies of the greatest size, so that one which stalls leaves room for any other. */
const MAX_HELD_BYTES = 2 * LIMITS.bodyBytes + 1024 * 1024;
/** What a request costs beside its body, which also bounds how many there can be. */
const OVERHEAD_BYTES = 16 * 1024;
const SILENCE_SECONDS = 10;
const UPLOAD_SECONDS = 300;
/** An exporter waits 10 seconds for its reply, so there is no use in keeping its request waiting for long. */
const WAIT_MS = 5000;

/** A body that has arrived, and waits for its turn. */
export interface Body {
  size: number;
  /** A copy in memory of its own, which a thread can be handed. Throws a 503 if it has waited for too long, or has had to make room. */
  take(): Buffer;
}

interface Holder {
  chunks: Buffer[];
  bytes: number;
  refusal: AbortController;
}

export function tooLarge(when = ""): HttpError {
  return new HttpError(
    413,
    `The body is over ${LIMITS.bodyBytes / 2 ** 20} MiB${when}. Send smaller batches.`,
  );
}

/**
 * Reads requests' bodies, and bounds the memory that they hold. When there is no room, the largest body is
 * refused and not the latest, so that no client can keep the others out.
 */
export class Admission {
  readonly #holders = new Set<Holder>();
  #bytes = 0;

  /** `framing` is how many of the stream's bytes do not count towards the limit on a body. */
  async admit<Result>(stream: Readable, work: (body: Body) => Promise<Result>, framing = 0): Promise<Result> {
    const holder: Holder = { chunks: [], bytes: 0, refusal: new AbortController() };
    this.#holders.add(holder);
    try {
      this.#grow(holder, OVERHEAD_BYTES);
      const size = await this.#read(stream, holder, LIMITS.bodyBytes + framing);
      const deadline = Date.now() + WAIT_MS;
      return await work({
        size,
        take(): Buffer {
          holder.refusal.signal.throwIfAborted();
          if (Date.now() > deadline) throw busy();
          const body = Buffer.alloc(size);
          holder.chunks.reduce((at, chunk) => at + chunk.copy(body, at), 0);
          return body;
        },
      });
    } finally {
      this.#release(holder);
    }
  }

  async #read(stream: Readable, holder: Holder, limit: number): Promise<number> {
    const { signal } = holder.refusal;
    const timeOut = (seconds: number, reason: string): NodeJS.Timeout =>
      setTimeout(
        () => this.#refuse(holder, new HttpError(408, `${reason} ${seconds} seconds.`)),
        seconds * 1000,
      );
    const silence = timeOut(SILENCE_SECONDS, "No more of the body came for");
    const deadline = timeOut(UPLOAD_SECONDS, "The body was not sent within");
    let size = 0;
    const add = (chunk: Buffer): void => {
      if (signal.aborted) return;
      silence.refresh();
      size += chunk.length;
      holder.chunks.push(chunk);
      if (size > limit) this.#refuse(holder, tooLarge());
      else this.#grow(holder, chunk.length);
    };
    try {
      // A refusal leaves the stream open, or the client would never see why it was refused.
      await finished(stream.on("data", add), { signal, writable: false });
      return size;
    } catch {
      throw signal.reason ?? new HttpError(400, "The connection closed before the body had come.");
    } finally {
      stream.off("data", add);
      clearTimeout(silence);
      clearTimeout(deadline);
    }
  }

  #grow(holder: Holder, bytes: number): void {
    holder.bytes += bytes;
    this.#bytes += bytes;
    while (this.#bytes > MAX_HELD_BYTES) {
      // The oldest may always go on, so that large bodies cannot refuse each other for ever.
      const others = [...this.#holders].slice(1);
      this.#refuse(
        others.reduce((a, b) => (b.bytes > a.bytes ? b : a)),
        busy(),
      );
    }
  }

  #refuse(holder: Holder, reason: HttpError): void {
    holder.refusal.abort(reason);
    this.#release(holder);
  }

  #release(holder: Holder): void {
    if (this.#holders.delete(holder)) this.#bytes -= holder.bytes;
    holder.chunks = [];
  }
}

function busy(): HttpError {
  return new HttpError(503, "The server is busy. Send this again shortly.");
}
