import { type Doing, isWrite, type Operation } from "../calls/operation.ts";
import { patchOperationsOf } from "../calls/patch.ts";
import { commandsOf, printedBy, type ShellCommand, within } from "./commands.ts";
import { natureOf } from "./programs.ts";
import { sqlOperationsOf } from "./sql.ts";

const SQL_CLIENTS = new Set(["psql", "mysql", "mariadb", "sqlite3", "duckdb", "sqlcmd", "clickhouse-client"]);
/** Their first operand is a pattern or a program, and no file. */
const TAKES_PATTERN = new Set(["sed", "perl", "grep", "rg", "jq", "chmod", "chown"]);
const MAX_TARGETS = 100;

/** What a shell script reads, writes, destroys and tests. Null if it could not be parsed. */
export function scriptOperationsOf(script: string | readonly string[]): Operation[] | null {
  return (
    commandsOf(script)?.flatMap((command) => [...operationsOfCommand(command), ...writesOf(command)]) ?? null
  );
}

function operationsOfCommand(command: ShellCommand): Operation[] {
  const { program, args, input, folder } = command;
  const given = SQL_CLIENTS.has(program)
    ? [...args, input].flatMap((sql) => sqlOperationsOf(sql, program))
    : [];
  if (program === "apply_patch") given.push(...patchOperationsOf(input || (args[0] ?? ""), program));
  if (given.length > 0) return given;

  const nature = natureOf(command);
  const targets = targetsOfCommand(command, nature.doing).slice(0, MAX_TARGETS);
  const edit = isWrite(nature) ? editOf(command) : undefined;
  const text = [program, ...args].join(" ");
  return [{ ...nature, program, text, targets: targets.map((path) => within(folder, path)), edit }];
}

function targetsOfCommand({ program, args }: ShellCommand, doing: Doing): string[] {
  const operands = args.filter((arg) => arg !== "" && !arg.startsWith("-") && !arg.includes("\n"));
  if (program === "echo" || program === "printf" || program === "cd") return [];
  if (program === "find") return operands.slice(0, 1);
  if (program === "cp" || program === "ln" || args[0] === "clone") return operands.slice(-1);
  if (program === "git" || TAKES_PATTERN.has(program))
    return args.some((arg) => arg.includes("\n")) ? operands : operands.slice(1);
  // A program that we do not know may be a script of the agent's, or be given one.
  return doing === "run" ? [program, ...operands].filter((word) => /^\S+\.\w+$/.test(word)) : operands;
}

function editOf(command: ShellCommand): Operation["edit"] {
  if (command.program === "tee") return { added: command.input, removed: "" };
  const script = TAKES_PATTERN.has(command.program) && command.args.find((arg) => /^[^-]/.test(arg));
  if (!script) return undefined;
  const [, separator] = /^[\d,$]*s([/|#@])/.exec(script) ?? [];
  if (!separator) return /d$/.test(script) ? { added: "", removed: script } : { added: script, removed: "" };
  const [, removed = "", added = ""] = script.split(separator, 3);
  return { added, removed };
}

function writesOf(command: ShellCommand): Operation[] {
  return command.outputs.map(({ path, appends }) => ({
    doing: appends ? "change" : "create",
    program: command.program,
    text: `${command.program} ${appends ? ">>" : ">"} ${path}`,
    targets: [within(command.folder, path)],
    edit: { added: printedBy(command), removed: "" },
  }));
}
