/** A trace's text on one line, with nothing in it that a terminal would obey. */
export function printable(text: string): string {
  return printableLines(text.replace(/\s+/g, " "));
}

/** The same, with its line breaks and tabs kept. */
export function printableLines(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");
}

/** Writes a result to standard output, and waits if the reader is slow. */
export async function print(line: string): Promise<void> {
  if (!process.stdout.write(`${line}\n`))
    await new Promise((resolve) => process.stdout.once("drain", resolve));
}
