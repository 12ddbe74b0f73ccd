import { isObject, type Json, type RequestedCall, stringifyJson } from "@spanreel/trace";

/** One line of at most `length` characters. */
export function clip(text: string, length = 80): string {
  const line = text
    .slice(0, length * 4)
    .replace(/\s+/g, " ")
    .trim();
  if (line.length <= length && text.length <= length * 4) return line;
  return `${line.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

export function quote(text: string, length = 100): string {
  return `"${clip(text, length)}"`;
}

export function showValue(value: Json): string {
  return typeof value === "string" ? quote(value, 60) : clip(stringifyJson(value), 60);
}

/** A result as a message cites it: JSON as it is, and prose in quotation marks. */
export function showResult(result: string): string {
  if (result.trim() === "") return "nothing";
  return /^[[{"]/.test(result) ? clip(result) : quote(result, 80);
}

/** `list_dir("/etc/app")`, or with several arguments `grep(path: "a", text: "b")`. */
export function showCall({ name, arguments: args }: RequestedCall): string {
  if (args === null) return clip(name);
  const entries = isObject(args) ? Object.entries(args) : [["", args] as const];
  const shown = entries
    .slice(0, 8)
    .map(([key, value]) => `${entries.length > 1 ? `${key}: ` : ""}${showValue(value)}`);
  return `${clip(name)}(${clip(shown.join(", "), 100)})`;
}

/** "a, b and c", or "a, b, c and 4 more". */
export function listOf(items: readonly string[], { most = 3, last = "and" } = {}): string {
  const shown = items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} ${last} ${shown.at(-1)}` : (shown[0] ?? "");
}
