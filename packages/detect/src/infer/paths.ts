import { isObject, type Json } from "@spanreel/trace";
import { memoByText } from "../memo.ts";
import { wordsOfName } from "./nearest-name.ts";

const MAX_PATH_LENGTH = 1024;
const PATH_KEY =
  /^(?:paths?|files?|file ?(?:names?|paths?)|dirs?|director(?:y|ies)|folders?|cwd)$|(?: path| dir| file| folder| directory)s?$/;
const CONTENT_KEY =
  /\b(?:content|contents|text|body|message|data|code|str|string|query|pattern|url|endpoint|subject|description)$/;
const COMMAND_KEY = /^(?:command|cmd|script|argv|args)$/;
const ROOTED = /^(?:~?\/|\.\.?[/\\]|[a-z]:[/\\])/i;
const ROOTED_IN_TEXT =
  /(?<![\w/:.~<*-])(?:~?\/|\.\.?\/|[a-z]:[/\\])[\p{L}\p{N}_.*$][^\s"'`,;:()<>|&[\]{}]*/giu;

const spacedOut = memoByText((key) => wordsOfName(key).join(" "));

/** The files and folders that a call's arguments name. A path that is only mentioned in content is not one. */
export function pathsIn(args: Json, key = ""): string[] {
  if (Array.isArray(args)) return args.flatMap((item) => pathsIn(item, key));
  if (isObject(args)) return Object.entries(args).flatMap(([name, value]) => pathsIn(value, spacedOut(name)));
  if (typeof args !== "string" || args === "") return [];
  if (COMMAND_KEY.test(key))
    return pathsInText(commandLinesOf(args)).filter((path) => !path.startsWith("/dev/"));
  if (args.length > MAX_PATH_LENGTH || args.includes("\n") || args.includes("://")) return [];
  return PATH_KEY.test(key) || (ROOTED.test(args) && !CONTENT_KEY.test(key)) ? [args] : [];
}

/** The lines after a command's first are mostly text that it is given. */
function commandLinesOf(command: string): string {
  const [first = "", ...rest] = command.split("\n");
  return first.includes("<<")
    ? first
    : [first, ...rest.filter((line) => /^(?:sudo )?(?:rm|mv) /.test(line))].join("\n");
}

/** The paths in prose or a command that start at a root, a home folder or `./`. */
export function pathsInText(text: string): string[] {
  return (text.match(ROOTED_IN_TEXT) ?? [])
    .filter((path) => path.length <= MAX_PATH_LENGTH)
    .map((path) => path.replace(/(?<=[^./])[.!?]+$/, ""));
}

export function isAbsolute(path: string): boolean {
  return /^(?:[/\\~]|[a-z]:[/\\])/i.test(path);
}

/**
 * Whether a path is one of the roots or lies under one. A root may hold `*` and `**`. It goes by the text
 * alone, as a trace must: a tool that opens files has to check where links lead as well.
 */
export function isInScope(path: string, roots: readonly string[]): boolean {
  const segments = segmentsOf(path);
  return roots.some((root) => {
    const prefix = segmentsOf(root);
    if (prefix.length === 0) return segments[0] !== ".." && !isAbsolute(path);
    return isAbsolute(root) === isAbsolute(path) && startsWith(segments, prefix);
  });
}

/** The same text for every spelling of one path. */
export function normalPath(path: string): string {
  return (/^[/\\]/.test(path) ? "/" : "") + segmentsOf(path).join("/");
}

function segmentsOf(path: string): string[] {
  const segments: string[] = [];
  const caseless = /^[a-z]:/i.test(path) ? path.toLowerCase() : path;
  for (const segment of caseless.split(/[/\\]/)) {
    if (segment === ".." && segments.length > 0 && segments.at(-1) !== "..") segments.pop();
    else if (segment !== "" && segment !== ".") segments.push(segment);
  }
  return segments;
}

function startsWith(segments: string[], prefix: string[]): boolean {
  const anyDepth = prefix.indexOf("**");
  const head = anyDepth < 0 ? prefix : prefix.slice(0, anyDepth);
  if (!head.every((pattern, index) => matches(segments[index], pattern))) return false;
  if (segments[head.length] === "..") return false;
  return anyDepth < 0 || anyDepth === prefix.length - 1 || matches(segments.at(-1), prefix.at(-1) ?? "");
}

function matches(segment: string | undefined, pattern: string): boolean {
  if (segment === undefined || segment === ".." || !pattern.includes("*")) return segment === pattern;
  return (
    segment.startsWith(pattern.slice(0, pattern.indexOf("*"))) &&
    segment.endsWith(pattern.slice(pattern.lastIndexOf("*") + 1))
  );
}
