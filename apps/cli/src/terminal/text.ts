import { withoutControls } from "@spanreel/trace";
import { Option } from "commander";

/** A trace's text on one line, with nothing in it that a terminal would obey. */
export function printable(text: string): string {
  return printableLines(text.replace(/\s+/g, " "));
}

/** The same, with its line breaks and tabs kept. */
export function printableLines(text: string): string {
  return withoutControls(text.replaceAll("\r\n", "\n"));
}

/** Writes a result to standard output, and waits if the reader is slow. */
export async function print(line: string): Promise<void> {
  if (!process.stdout.write(`${line}\n`))
    await new Promise((resolve) => process.stdout.once("drain", resolve));
}

export interface JsonFlag {
  json?: boolean;
}

export function jsonOption(): Option {
  return new Option("--json", "print one JSON object a line");
}

export function printResult({ json }: JsonFlag, result: object, inWords: string): Promise<void> {
  return print(json ? JSON.stringify(result) : inWords);
}
