import { asString, isObject, type Json } from "@spanreel/trace";
import { memoByText } from "../../memo.ts";
import { commandsOf } from "../shell/commands.ts";
import { scriptOperationsOf } from "../shell/script.ts";
import { doingOfWord, sqlOperationsOf } from "../shell/sql.ts";
import { wordsOfName } from "../text/nearest-name.ts";
import { isRooted, MAX_PATH_LENGTH, pathsInText } from "../text/paths.ts";
import { leavesOf } from "../text/values.ts";
import { type CheckKind, type Doing, isWrite, type Operation } from "./operation.ts";
import { patchOperationsOf } from "./patch.ts";

const SCRIPT_KEYS = ["command", "cmd", "commands", "script"];
const PATCH_KEYS = ["patch", "diff", "input"];
const ADDED_KEY =
  /^(?:new_?(?:str|string|text|content)|replace(?:ment)?|contents?|file_text|code_edit|text)$/i;
const REMOVED_KEY = /^(?:old_?(?:str|string|text|content)|search|find)$/i;
const PATH_KEY =
  /^(?:paths?|files?|file ?(?:names?|paths?)|dirs?|director(?:y|ies)|folders?|cwd)$|(?: path| dir| file| folder| directory)s?$/;
const CONTENT_KEY =
  /\b(?:content|contents|text|body|message|data|code|str|string|query|pattern|url|endpoint|subject|description)$/;
const COMMAND_KEY = /^(?:command|cmd|script|argv|args)$/;

/** The shell script among a call's arguments, as text or as a program and its arguments. */
export function scriptIn(args: Json): string | string[] | null {
  const key = isObject(args) ? SCRIPT_KEYS.find((name) => name in args) : undefined;
  const script = isObject(args) && key ? args[key] : args;
  if (!Array.isArray(script)) return typeof script === "string" ? script : null;
  return key === "commands" ? leavesOf(script).join("\n") : leavesOf(script);
}

/** The operations that the arguments spell out: in a script, an SQL statement or a patch. */
export function spelledOutIn(name: string, args: Json): Operation[] {
  const fields = isObject(args) ? args : { input: args, sql: args };
  const patch = PATCH_KEYS.map((key) => asString(fields[key])).find(Boolean);
  const patched = patch ? patchOperationsOf(patch, name) : [];
  if (patched.length > 0) return patched;

  const script = scriptIn(args);
  // In `{ command: "view", path }` the command is a choice among the tool's own, and in a query it is SQL.
  const word = asString(fields.method) ?? (typeof script === "string" ? script : "");
  const doing = doingOfWord(word);
  if (doing) return [operationOf(name, args, doing)];
  const sql = asString(fields.sql ?? fields.query ?? fields.statement) ?? word;
  const statements = /^\s*(?:\w+\s[^-]|--)/.test(sql) ? sqlOperationsOf(sql, name) : [];
  if (statements.length > 0 && (sql !== word || statements[0]?.doing !== "run")) return statements;
  return (script && scriptOperationsOf(script)) || [];
}

/** The one operation of an ordinary tool. */
export function operationOf(name: string, args: Json, doing: Doing, check?: CheckKind): Operation {
  const targets = pathsIn(args);
  const operation: Operation = { doing, program: name, text: name, targets, check };
  if (isWrite(operation) && targets.length > 0)
    operation.edit = { added: textsUnder(ADDED_KEY, args), removed: textsUnder(REMOVED_KEY, args) };
  return operation;
}

function textsUnder(wanted: RegExp, args: Json): string {
  if (typeof args !== "object" || args === null) return "";
  return Object.entries(args)
    .map(([key, value]) =>
      typeof value === "string" && wanted.test(key) ? value : textsUnder(wanted, value),
    )
    .filter(Boolean)
    .join("\n");
}

const spacedOut = memoByText((key) => wordsOfName(key).join(" "));

/** The files and folders that a call's arguments name. A path that is only mentioned in content is not one. */
export function pathsIn(args: Json, key = ""): string[] {
  if (Array.isArray(args)) return args.flatMap((item) => pathsIn(item, key));
  if (isObject(args)) return Object.entries(args).flatMap(([name, value]) => pathsIn(value, spacedOut(name)));
  if (typeof args !== "string" || args === "") return [];
  if (COMMAND_KEY.test(key)) return rootedPathsIn(args);
  if (args.length > MAX_PATH_LENGTH || args.includes("\n") || args.includes("://")) return [];
  return PATH_KEY.test(key) || (isRooted(args) && !CONTENT_KEY.test(key)) ? [args] : [];
}

/** A guard relies on this, so a path counts wherever it stands in a command, and in a script that cannot be parsed. */
function rootedPathsIn(script: string): string[] {
  const commands = commandsOf(script) ?? [];
  const words = commands.flatMap(({ args, outputs }) => [...args, ...outputs.map(({ path }) => path)]);
  const isParsed = commands.length > 0 && commands.every(({ program }) => program !== "");
  const texts = isParsed
    ? [script.split("\n", 1)[0] ?? "", ...words.filter((word) => !word.includes("\n"))]
    : [script];
  return [...new Set(texts.flatMap(pathsInText))].filter((path) => !path.startsWith("/dev/"));
}
