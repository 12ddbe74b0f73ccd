import { MessageChannel, type MessagePort, Worker } from "node:worker_threads";
import { ToolError } from "@spanreel/runtime";
import { messageOf } from "@spanreel/trace";
import { cutToSize, MAX_RESULT_LENGTH } from "../result-size.ts";

export interface Program {
  code: string;
  /** The JSON of the global `args`. */
  args: string;
  parseOnly: boolean;
  /** The names in the global `tools`. */
  tools: readonly string[];
  memoryMb: number;
}

export interface Host {
  timeoutMs: number;
  signal: AbortSignal;
  callTool(name: string, json: string): Promise<string>;
}

export interface WorkerData extends Program {
  maxOutput: number;
  replies: MessagePort;
  /** Set to 1 when a reply is waiting. The thread sleeps on it, so the code sees tool calls as synchronous. */
  replied: Int32Array;
}

export type WorkerMessage =
  | { type: "started" }
  | { type: "call"; name: string; json: string }
  | { type: "ended"; output: string; error: string | undefined };

export interface CallReply {
  ok: boolean;
  text: string;
}

/**
 * Runs code in a new QuickJS, and returns what it printed. QuickJS keeps the code from the host; the
 * thread around it keeps the host responsive, and can be ended whatever the code is doing.
 */
export async function runInIsolate(program: Program, host: Host): Promise<string> {
  const { timeoutMs, signal } = host;
  signal.throwIfAborted();
  const { port1: toWorker, port2: replies } = new MessageChannel();
  const replied = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(new URL("./isolate-worker.js", import.meta.url), {
    workerData: { ...program, maxOutput: MAX_RESULT_LENGTH, replies, replied } satisfies WorkerData,
    transferList: [replies],
    env: {},
    execArgv: [],
    // Roomy enough that QuickJS meets its own stack limit first, and can say where.
    resourceLimits: { stackSizeMb: 64 },
  });

  async function answer(name: string, json: string): Promise<void> {
    const reply: CallReply = await host.callTool(name, json).then(
      (text) => ({ ok: true, text }),
      (error) => ({ ok: false, text: messageOf(error) }),
    );
    toWorker.postMessage(reply);
    Atomics.store(replied, 0, 1);
    Atomics.notify(replied, 0);
  }

  let timer: NodeJS.Timeout | undefined;
  const finished = new AbortController();
  try {
    return await new Promise<string>((resolve, reject) => {
      const fail = (message: string): void => reject(new ToolError("code-error", cutToSize(message)));
      signal.addEventListener("abort", () => reject(signal.reason), { signal: finished.signal });
      worker.on("error", (error) => fail(`The isolate failed: ${messageOf(error)}`));
      worker.on("message", (message: WorkerMessage) => {
        if (message.type === "started") {
          timer = setTimeout(
            fail,
            timeoutMs,
            `The code was stopped after ${timeoutMs} ms. Does it loop forever?`,
          );
        } else if (message.type === "call") void answer(message.name, message.json);
        else if (message.error === undefined) resolve(cutToSize(message.output));
        else fail(message.output ? `${message.error}\nIt had printed:\n${message.output}` : message.error);
      });
    });
  } finally {
    clearTimeout(timer);
    finished.abort();
    toWorker.close();
    await worker.terminate();
  }
}
