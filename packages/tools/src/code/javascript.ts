import { MessageChannel, type MessagePort, Worker } from "node:worker_threads";
import { messageOf } from "@spanreel/trace";
import type { Isolate, Language, Program } from "./isolate.ts";

export interface WorkerData extends Program {
  replies: MessagePort;
  /** Set to 1 when a reply is waiting. The thread sleeps on it, so the code sees tool calls as synchronous. */
  replied: Int32Array;
}

/** QuickJS keeps the code from the host. The thread around it keeps the host responsive, and can be ended. */
export function javascript(): Language {
  return {
    name: "JavaScript",
    codeHint: "JavaScript, not TypeScript",
    outputVerb: "logs",
    guide: "There are no modules, timers, network or file system.",
    callingGuide: (tools) =>
      `Call a tool as tools.NAME({ ... }), which returns its text; NAME is one of ${tools.join(", ")}.`,
    start(program, report): Isolate {
      const { port1: toWorker, port2: replies } = new MessageChannel();
      const replied = new Int32Array(new SharedArrayBuffer(4));
      const worker = new Worker(new URL("./javascript-worker.js", import.meta.url), {
        workerData: { ...program, replies, replied } satisfies WorkerData,
        transferList: [replies],
        env: {},
        execArgv: [],
        // Roomy enough that QuickJS meets its own stack limit first, and can say where.
        resourceLimits: { stackSizeMb: 64 },
      });
      worker.on("message", report);
      worker.on("error", (error) => report({ type: "crashed", cause: messageOf(error) }));
      return {
        reply(reply): void {
          toWorker.postMessage(reply);
          Atomics.store(replied, 0, 1);
          Atomics.notify(replied, 0);
        },
        end(): Promise<number> {
          toWorker.close();
          return worker.terminate();
        },
      };
    },
  };
}
