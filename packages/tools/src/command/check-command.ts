import { ToolError } from "@spanreel/runtime";
import type { Root } from "../files/root.ts";

/** Options that make a program which seems only to read run others, delete, or follow links as it walks. */
const UNSAFE_OPTIONS = new Map([
  ["find", /^-(?:exec|execdir|ok|okdir|delete|follow|files0-from|fls|fprint\w*|L)$/],
  ["grep", /^(?:-[a-zA-Z\d]*R|--der)/],
  ["ls", /^(?:-[a-zA-Z\d]*L|--der)/],
  ["rg", /^(?:-[a-zA-Z\d]*L|--follow|--pre(?:=|$)|--hostname-bin)/],
  ["sort", /^--(?:co|fil)/],
  ["wc", /^--f/],
]);

/** Throws unless the command starts with an allowed one and all that it may name is inside the root. */
export async function checkCommand(
  words: readonly string[],
  allow: readonly string[],
  root: Root,
): Promise<void> {
  const [program = "", ...args] = words;
  const isAllowed = (entry: string): boolean =>
    entry
      .trim()
      .split(/\s+/)
      .every((word, at) => word === words[at]);
  if (!allow.some(isAllowed)) {
    const list = allow.join(", ") || "none";
    throw new ToolError(
      "permission",
      `Refused: "${words.join(" ")}" is not an allowed command. Allowed: ${list}.`,
    );
  }
  const unsafe = args.find((arg) => UNSAFE_OPTIONS.get(program)?.test(arg));
  if (unsafe)
    throw new ToolError("permission", `Refused: the option ${unsafe} of ${program} is not allowed.`);
  for (const path of args.flatMap(possiblePaths)) await root.resolve(path);
}

/** Only the program knows which arguments are paths, so each is taken for one: `x`, `--file=x` and `-vfx`. */
function possiblePaths(arg: string): string[] {
  const shortOptions = /^-[a-z\d]{1,16}/i.exec(arg)?.[0].length ?? 0;
  const attached = Array.from({ length: shortOptions }, (_, at) => arg.slice(at + 1));
  return [arg, arg.slice(arg.indexOf("=") + 1), ...attached];
}
