import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { packageRoot } from "@spanreel/store/package-root";
import { HttpError } from "../http-error.ts";
import type { DecodedRequest, EncodedRequest } from "./decode-request.ts";

export type DecoderReply =
  { decoded: DecodedRequest | null } | { status: number; message: string } | { error: unknown };

const IDLE_MS = 60_000;
const NOTHING: Omit<EncodedRequest, "body"> = {
  signal: "traces",
  encoding: "protobuf",
  compressed: false,
  isLive: true,
  maxBytes: 0,
  redaction: "off",
};

/** A thread that decodes requests in the order given. It runs only while it is used, and again if it dies. */
export class Decoder {
  #thread: Worker | undefined;
  readonly #waiting: ((reply: DecoderReply) => void)[] = [];
  readonly #idle = setTimeout(() => this.#rest(), IDLE_MS).unref();

  /** Has the thread load its code, so that the next request need not wait for that. */
  async start(): Promise<void> {
    await this.decode({ ...NOTHING, body: new Uint8Array() });
  }

  /** The body's memory moves to the thread, and is empty here afterwards. */
  async decode(request: EncodedRequest): Promise<DecodedRequest | null> {
    const reply = await new Promise<DecoderReply>((resolve) => {
      this.#waiting.push(resolve);
      this.#thread ??= this.#start();
      this.#thread.postMessage(request, [request.body.buffer as ArrayBuffer]);
    });
    this.#idle.refresh();
    if ("decoded" in reply) return reply.decoded;
    throw "error" in reply ? reply.error : new HttpError(reply.status, reply.message);
  }

  #start(): Worker {
    const thread = new Worker(join(packageRoot(), "dist", "decoder-thread.js"));
    thread.on("message", (reply: DecoderReply) => this.#waiting.shift()?.(reply));
    thread.on("error", (error) => {
      this.#thread = undefined;
      for (const resolve of this.#waiting.splice(0)) resolve({ error });
    });
    thread.unref();
    return thread;
  }

  #rest(): void {
    if (this.#waiting.length > 0) return;
    void this.#thread?.terminate();
    this.#thread = undefined;
  }
}
