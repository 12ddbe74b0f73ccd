// @ts-check
// One run of generated code. This file is JavaScript because Node 20 cannot start a thread from TypeScript.
import { parentPort, receiveMessageOnPort, workerData } from "node:worker_threads";
import variant from "@jitl/quickjs-wasmfile-release-sync";
import { newQuickJSWASMModuleFromVariant, newVariant } from "quickjs-emscripten-core";

/** @type {import("./javascript.ts").WorkerData} */
const { code, args, parseOnly, tools, memoryMb, maxOutput, replies, replied } = workerData;

const PAGES_PER_MB = 16;
const STARTING_MB = 16;
/** QuickJS's flag for a script that may `await`. It then gives a promise of `{ value }`. */
const EVAL_ASYNC = 1 << 7;
const COMPILE_ONLY = 1 << 5;

/** @param {import("./isolate.ts").IsolateMessage} message */
const send = (message) => parentPort?.postMessage(message);

// QuickJS's own memory limit undercounts in WebAssembly. The size of its memory cannot be passed.
const wasmMemory = new WebAssembly.Memory({
  initial: STARTING_MB * PAGES_PER_MB,
  maximum: memoryMb * PAGES_PER_MB,
});
const vm = (await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory }))).newContext();
vm.runtime.setMaxStackSize(512 * 1024);

let output = "";

// These two functions, which take and give only strings, are all that the code can reach.
const print = vm.newFunction("print", (line) => {
  if (output.length <= maxOutput) output += `${vm.getString(line)}\n`;
});
const call = vm.newFunction("call", (name, json) => {
  send({ type: "call", name: vm.getString(name), json: vm.getString(json) });
  Atomics.wait(replied, 0, 0);
  Atomics.store(replied, 0, 0);
  /** @type {import("./isolate.ts").CallReply} */
  const { ok, text } = receiveMessageOnPort(replies)?.message ?? {};
  return ok ? vm.newString(text) : { error: vm.newError(text) };
});

const PRELUDE = `(print, call) => {
  const asJson = (_, value) => {
    if (value instanceof Map || value instanceof Set) return [...value];
    return typeof value === "bigint" ? String(value) : value;
  };
  const show = (value) =>
    typeof value === "object" && !(value instanceof Error) ? JSON.stringify(value, asJson) : String(value);
  const log = (...values) => print(values.map(show).join(" "));
  globalThis.console = { log, info: log, warn: log, error: log };
  globalThis.tools = Object.fromEntries(
    ${JSON.stringify(tools)}.map((name) => [name, (args = {}) => call(name, JSON.stringify(args))]),
  );
  globalThis.args = JSON.parse(${JSON.stringify(args)});
  return async (completion) => {
    const value = await (await completion).value;
    if (value !== undefined) log(value);
  };
}`;

/** Models end their code with an expression or with `return`, and only a function's body allows that. */
const asFunction = `(async () => {${code}\n})()`;

/** @param {string} source */
function parseError(source) {
  const { error } = vm.evalCode(source, "code.js", EVAL_ASYNC | COMPILE_ONLY);
  return error && describe(error);
}

/** @param {import("quickjs-emscripten-core").QuickJSHandle} handle */
function describe(handle) {
  const thrown = vm.dump(handle);
  // With no memory left, QuickJS cannot even make the error.
  if (thrown === null || thrown === "" || thrown?.message === "out of memory") {
    return `The code ran out of memory (${memoryMb} MB).`;
  }
  if (typeof thrown?.message !== "string") return `The code threw ${JSON.stringify(thrown)}.`;
  const line = /code\.js:(\d+)/.exec(thrown.stack)?.[1];
  return `${thrown.name}: ${thrown.message}${line ? ` (line ${line})` : ""}`;
}

/** @returns {string | undefined} What went wrong. */
function run() {
  const source = parseError(code) ? asFunction : code;
  const syntaxError = parseError(source);
  if (syntaxError || parseOnly) return syntaxError;

  const printResult = vm.callFunction(vm.evalCode(PRELUDE, "prelude.js").unwrap(), vm.undefined, print, call);
  const completion = vm.evalCode(source, "code.js", EVAL_ASYNC);
  if (completion.error) return describe(completion.error);
  const finished = vm.callFunction(printResult.unwrap(), vm.undefined, completion.value);
  if (finished.error) return describe(finished.error);
  const jobs = vm.runtime.executePendingJobs();
  if (jobs.error) return describe(jobs.error);
  const state = vm.getPromiseState(finished.value);
  if (state.type === "pending") return "The code awaits a promise that nothing will settle.";
  return state.type === "rejected" ? describe(state.error) : undefined;
}

send({ type: "started" });
const error = run();
// No handle is freed: the thread, and the whole of its memory, ends here.
send({ type: "ended", error, output: output.slice(0, maxOutput + 2).trimEnd() });
