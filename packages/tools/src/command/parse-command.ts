import { ToolError } from "@spanreel/runtime";
import { parse } from "shell-quote";

/** Splits a command into words by the shell's rules of quoting, and refuses all else that a shell does. */
export function parseCommand(command: string): string[] {
  const unquoted = command.trim().replace(/\\.|'[^']*'|"(?:[^"\\`]|\\.)*"/gs, "");
  if (unquoted.includes("`")) refuse("A backtick");
  if (/[\r\n]/.test(unquoted)) refuse("A second line");
  if (/["']/.test(unquoted)) throw new ToolError("bad-arguments", "A quote in the command is not closed.");
  if (command.includes("$(")) refuse("$(...)");
  if (command.includes("${")) refuse("A variable");
  return parse(command, (name) => (name === "" ? undefined : refuse(`The variable $${name}`))).map((word) => {
    if (typeof word === "string") return word;
    if ("comment" in word) return refuse("A comment");
    return word.op === "glob" ? word.pattern : refuse(`"${word.op}"`);
  });
}

function refuse(what: string): never {
  throw new ToolError(
    "permission",
    `Refused: ${what} needs a shell, and there is none. Run one plain command.`,
  );
}
