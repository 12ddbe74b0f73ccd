import { type ToolContext, ToolError } from "@spanreel/runtime";
import { asObject, dig, type Effect, type Json, parseJson, stringifyJson } from "@spanreel/trace";
import { splitPage } from "../files/read-file.ts";
import { MAX_RESULT_LENGTH } from "../result-size.ts";
import { markInstructions, withoutMark } from "../untrusted.ts";
import { type Language, runInIsolate } from "./isolate.ts";
import { javascript } from "./javascript.ts";
import { python } from "./python.ts";

const LANGUAGES = { javascript, python };

export interface CodeOptions {
  /** Default: `javascript`. For `python`, install `@pydantic/monty`. */
  language?: "javascript" | "python";
  /** The agent's tools that code may call. Default: `read_file`, `list_dir` and `find_files`. */
  tools?: readonly string[];
  /** The time that tool calls take counts too. Default: 5 seconds. */
  timeoutMs?: number;
  /** From 16 to 2048. Default: 64. */
  memoryMb?: number;
}

export interface Sandbox {
  language: Language;
  effect: Effect;
  /** What the model needs to know to write code for it. */
  guide: string;
  /** Throws if the code does not parse. Runs none of it. */
  parse(code: string, context: ToolContext): Promise<void>;
  run(code: string, args: Json, context: ToolContext): Promise<string>;
}

const FILE_READERS = ["read_file", "list_dir", "find_files"];
const MAX_FILE_LENGTH = 8_000_000;

/** Code would take a file's first page for all of it, and so is given every page, unless it asks for one. */
async function callWhole(name: string, args: Json, context: ToolContext): Promise<string> {
  if (name !== "read_file" || dig(args, "offset") !== undefined)
    return withoutMark(await context.callTool(name, args));
  let whole = "";
  for (let [asked, offset] = [args, 0]; ; asked = { ...asObject(args), offset }) {
    const { text, next } = splitPage(await context.callTool(name, asked));
    whole += withoutMark(text);
    if (next === null || next <= offset) return whole;
    if (whole.length > MAX_FILE_LENGTH)
      throw new ToolError(
        "unknown",
        `The file is over ${MAX_FILE_LENGTH / 1e6} MB. Give an offset, from 0, to read it a page at a time.`,
      );
    offset = next;
  }
}

/** What `run_code` and created tools have in common. */
export function createSandbox({
  language: chosen = "javascript",
  tools = FILE_READERS,
  timeoutMs = 5000,
  memoryMb = 64,
}: CodeOptions): Sandbox {
  if (!Object.hasOwn(LANGUAGES, chosen))
    throw new Error(`There is no language "${chosen}". Use ${Object.keys(LANGUAGES).join(" or ")}.`);
  const language = LANGUAGES[chosen]();
  const limits = { memoryMb: Math.min(Math.max(memoryMb, 16), 2048), maxOutput: MAX_RESULT_LENGTH };
  function start(code: string, args: Json, parseOnly: boolean, context: ToolContext): Promise<string> {
    return runInIsolate(
      language,
      { code, args: stringifyJson(args), parseOnly, tools, ...limits },
      {
        timeoutMs,
        signal: context.signal,
        callTool: (name, json) => callWhole(name, parseJson(json), context),
      },
    );
  }
  return {
    language,
    effect: tools.every((name) => FILE_READERS.includes(name)) ? "read" : "write",
    guide: tools.length > 0 ? `${language.guide} ${language.callingGuide(tools)}` : language.guide,
    async parse(code, context): Promise<void> {
      await start(code, null, true, context);
    },
    async run(code, args, context): Promise<string> {
      const output = await start(code, args, false, context);
      return markInstructions(output) || "The code ran, and printed and returned nothing.";
    },
  };
}
