import { HttpError } from "../http-error.ts";

const MAX_REQUESTS = 128;
const MAX_BYTES = 48 * 1024 * 1024;

/** Bounds what ingest holds in memory. When the database is slow, clients wait in place of the server. */
export class Admission {
  readonly #holders = new Set<{ bytes: number }>();
  #bytes = 0;

  async admit<Result>(work: (reserve: (bytes: number) => void) => Promise<Result>): Promise<Result> {
    if (this.#holders.size >= MAX_REQUESTS) throw busy();
    const holder = { bytes: 0 };
    this.#holders.add(holder);
    try {
      return await work((bytes) => {
        holder.bytes += bytes;
        this.#bytes += bytes;
        // The oldest request may always go on, so that large ones cannot refuse each other for ever.
        const [oldest] = this.#holders;
        if (this.#bytes > MAX_BYTES && holder !== oldest) throw busy();
      });
    } finally {
      this.#holders.delete(holder);
      this.#bytes -= holder.bytes;
    }
  }
}

function busy(): HttpError {
  return new HttpError(503, "The server is busy. Send this again shortly.");
}
