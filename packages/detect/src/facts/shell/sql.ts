import type { Doing, Operation } from "../calls/operation.ts";

const MAX_SQL_LENGTH = 20_000;
const MAX_STATEMENTS = 100;
const COMMENT_OR_TEXT = /--[^\n]*|'[^']*'?/g;
/** Enough of a statement to tell it from a search for "delete old posts". */
const STATEMENT =
  /^(?:select|show|explain|truncate|delete from|insert (?:into|or)|update \S+ (?:\S+ )?set|(?:create|alter|drop) (?:\w+ ){0,3}(?:table|database|schema|index|view|user|role|function))\b/i;
/** It opens as a read does, but fills a table, runs what it explains, or calls a function for its effect. */
const MORE_THAN_READS =
  /^explain .{0,20}analy[sz]e\b(?!\)? select)|^select (?:.* into |.*\b(?:pg_\w+|nextval|setval)\(|(?!.* from )(?!(?:count|now|version)\()[\w.]+\()/i;
const TABLE =
  /\b(?:table|database|schema|truncate|from|into|update)\s+(?:(?:table|only|if\s+(?:not\s+)?exists)\s+){0,2}["`]?([\w.]+)/i;

/** By a statement's first word. The last few are HTTP's methods and an editor's commands, which are given in the same way. */
const DOINGS: Partial<Record<Doing, string[]>> = {
  delete: ["delete", "drop", "truncate"],
  change: ["update", "alter", "put", "patch", "str_replace"],
  create: ["insert", "create"],
  read: ["select", "show", "explain", "get", "view"],
};
const BY_WORD = new Map(
  Object.entries(DOINGS).flatMap(([doing, words]) => words.map((word) => [word, doing as Doing])),
);

export function doingOfWord(word: string): Doing | undefined {
  return BY_WORD.get(word.toLowerCase());
}

/** An operation for each statement. Empty if the text does not start as SQL does. */
export function sqlOperationsOf(sql: string, program: string): Operation[] {
  const statements = sql.slice(0, MAX_SQL_LENGTH).replace(COMMENT_OR_TEXT, " ").split(";", MAX_STATEMENTS);
  const operations = statements.flatMap((statement): Operation | [] => {
    const text = statement.trim().replace(/\s+/g, " ");
    if (text === "") return [];
    const isWhole = /^(?:drop (?:table|database|schema)|truncate|delete from(?!.* where ))\b/i.test(text);
    const table = TABLE.exec(text)?.[1];
    return {
      doing:
        (STATEMENT.test(text) && !MORE_THAN_READS.test(text) && doingOfWord(text.split(" ", 1)[0] ?? "")) ||
        "run",
      program,
      text,
      targets: table ? [table] : [],
      ...(isWhole && { loss: "data" }),
    };
  });
  return operations.some(({ text }) => STATEMENT.test(text)) ? operations : [];
}
