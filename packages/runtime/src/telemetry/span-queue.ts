import { messageOf } from "@spanreel/trace";
import { warn } from "../warn.ts";
import { Unreachable } from "./post-spans.ts";

const DELAY_MS = 500;
const BATCH_SIZE = 256;
const MAX_WAITING = 65_536;

/**
 * Sends ended spans one batch at a time, and counts each one that it has to drop. OpenTelemetry's own processor and
 * exporter cannot serve: on a flush they send every batch at once, drop those past a limit, and count none of them.
 */
export class SpanQueue<Span> {
  readonly #url: string;
  readonly #post: (spans: Span[]) => Promise<void>;
  readonly #waiting: Span[] = [];
  #timer: NodeJS.Timeout | undefined;
  #sending: Promise<void> | undefined;
  #dropped = 0;

  constructor(url: string, post: (spans: Span[]) => Promise<void>) {
    this.#url = url;
    this.#post = post;
  }

  add(span: Span): void {
    if (this.#waiting.length < MAX_WAITING) this.#waiting.push(span);
    else this.#dropped++;
    if (this.#waiting.length >= BATCH_SIZE) void this.#drain();
    else this.#timer ??= setTimeout(() => this.#drain(), DELAY_MS).unref();
  }

  /** Sends all that waits, and gives how many spans have been dropped since the last time. */
  async flush(): Promise<number> {
    await this.#drain();
    const dropped = this.#dropped;
    this.#dropped = 0;
    if (dropped > 0) warn(`${dropped} spans did not reach ${this.#url}.`);
    return dropped;
  }

  #drain(): Promise<void> | undefined {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#waiting.length > 0) this.#sending ??= this.#sendAll();
    return this.#sending;
  }

  async #sendAll(): Promise<void> {
    do {
      const batch = this.#waiting.splice(0, BATCH_SIZE);
      await this.#post(batch).catch((error: unknown) => {
        warn(`Spans are being dropped: ${this.#url} did not take them (${messageOf(error)}).`);
        // To try each later batch in turn would hold up the process's exit.
        this.#dropped += batch.length + (error instanceof Unreachable ? this.#waiting.splice(0).length : 0);
      });
    } while (this.#waiting.length > 0);
    this.#sending = undefined;
  }
}
