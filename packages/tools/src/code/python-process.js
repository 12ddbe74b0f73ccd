// @ts-check
// The process of one run of Python. The interpreter has a thread of its own, which leaves this one free to watch it.
import { once } from "node:events";
import { Worker } from "node:worker_threads";

const WATCH_EVERY_MS = 5;
/** Monty counts its objects alone. Copies of a tool's result and the allocator's slack need room beside them. */
const ROOM = 2;

/** `process.exit` would wait for the interpreter's thread. */
const die = () => process.kill(process.pid, "SIGKILL");
/** @param {import("./isolate.ts").IsolateMessage} message */
const send = (message) => process.send?.(message, message.type === "ended" ? die : undefined);

// The agent keeps the time. If it is gone, nothing else would stop the code.
process.on("disconnect", die);

const [program] = await once(process, "message");
const worker = new Worker(new URL("./python-worker.js", import.meta.url), { workerData: program });
process.on("message", (reply) => worker.postMessage(reply));
worker.on("error", (error) => send({ type: "crashed", cause: error.message }));
worker.on("message", (message) => {
  if (message.type === "started") watchMemory();
  send(message);
});

/** Monty counts the result of an operation such as `join` only when it is whole, which may be gigabytes too late. */
function watchMemory() {
  const most = process.memoryUsage.rss() + ROOM * program.memoryMb * 2 ** 20;
  setInterval(() => {
    if (process.memoryUsage.rss() > most)
      send({ type: "ended", output: "", error: `The code ran out of memory (${program.memoryMb} MB).` });
  }, WATCH_EVERY_MS);
}
