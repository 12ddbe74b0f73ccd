// @ts-check
// One run of generated Python. This file is JavaScript because Node 20 cannot start a thread from TypeScript.
import { once } from "node:events";
import { parentPort, workerData } from "node:worker_threads";
import { Monty, MontyComplete, MontyError, MontyNameLookup, MontyRuntimeError } from "@pydantic/monty";

/** @type {import("./isolate.ts").Program & { functions: Map<string, string> }} The tools, by their names in Python. */
const { code, args, parseOnly, functions, memoryMb, maxOutput } = workerData;
const port = /** @type {import("node:worker_threads").MessagePort} */ (parentPort);

/** @param {import("./isolate.ts").IsolateMessage} message */
const send = (message) => port.postMessage(message);

let output = "";

/** @type {(stream: string, text: string) => void} */
const printCallback = (_, text) => {
  if (output.length <= maxOutput) output += text;
};

/**
 * Python's own conversions keep what JavaScript's would lose, such as a long integer.
 * @type {(expression: string, value: unknown) => any}
 */
const evaluate = (expression, value) =>
  new Monty(`import json\n${expression}`, { inputs: ["value"] }).run({ inputs: { value } });

/**
 * Monty pauses at a call of a function that it does not know. That is all that the code can reach.
 * @param {import("@pydantic/monty").MontySnapshot} paused
 * @returns {Promise<import("@pydantic/monty").ResumeOptions>}
 */
async function answer({ functionName, args, kwargs }) {
  /** @type {(type: string, message: string) => import("@pydantic/monty").ResumeOptions} */
  const raise = (type, message) => ({ exception: { type, message } });
  const name = functions.get(functionName);
  if (name === undefined) return raise("NameError", `name '${functionName}' is not defined`);
  const [given = kwargs] = args;
  if (args.length > 0 && !(args.length === 1 && given instanceof Map && Object.keys(kwargs).length === 0))
    return raise("TypeError", `${functionName}() takes keyword arguments, as in ${functionName}(key=value)`);

  send({ type: "call", name, json: evaluate("json.dumps(value)", given) });
  const [{ ok, text }] = /** @type {[import("./isolate.ts").CallReply]} */ (await once(port, "message"));
  return ok ? { returnValue: text } : raise("RuntimeError", text);
}

async function run() {
  const program = new Monty(code, { scriptName: "code.py", inputs: ["args"] });
  if (parseOnly) return;
  let progress = program.start({
    inputs: { args: evaluate("json.loads(value)", args) },
    limits: { maxMemory: memoryMb * 2 ** 20 },
    printCallback,
  });
  while (!(progress instanceof MontyComplete)) {
    if (progress instanceof MontyNameLookup) progress = progress.resume();
    else progress = progress.resume(await answer(progress));
  }
  const { output: value } = progress;
  if (value !== null) printCallback("stdout", evaluate("str(value)", value));
}

/** @param {unknown} error */
function describe(error) {
  if (!(error instanceof MontyError)) throw error;
  if (error.exception.typeName === "MemoryError") return `The code ran out of memory (${memoryMb} MB).`;
  const frames = error instanceof MontyRuntimeError ? error.traceback() : [];
  const line = frames.findLast(({ filename }) => filename === "code.py")?.line;
  return `${error.display("type-msg")}${line ? ` (line ${line})` : ""}`;
}

send({ type: "started" });
const error = await run().then(() => undefined, describe);
send({ type: "ended", error, output: output.slice(0, maxOutput + 2).trimEnd() });
