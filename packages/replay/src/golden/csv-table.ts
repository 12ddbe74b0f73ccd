import { messageOf, UserError } from "@spanreel/trace";
import { parse } from "csv-parse/sync";

export interface TableRow {
  /** The line of the file on which it ends. */
  line: number;
  fields: Record<string, string>;
}

interface Parsed {
  line: number;
  cells: string[];
}

/** A spreadsheet takes its separator from the computer's language. */
const DELIMITERS = [",", ";", "\t", "|"];

/** The rows below the header, which is the first row that names the `required` column. `advice` is for a file with none. */
export function readTable(bytes: Buffer, path: string, required: string, advice: string): TableRow[] {
  const faults: { fault: string; columns: number }[] = [];
  for (const delimiter of DELIMITERS) {
    const { rows, broken } = parseRows(bytes, delimiter);
    const at = rows.findIndex(({ cells }) => cells.some((cell) => cell.toLowerCase() === required));
    const header = rows[at];
    if (!header) continue;
    const fault = broken ?? faultIn(header, rows.slice(at + 1));
    if (!fault) return rows.slice(at + 1).map((row) => ({ line: row.line, fields: fieldsOf(header, row) }));
    faults.push({ fault, columns: header.cells.length });
  }
  const [likeliest] = faults.sort((a, b) => b.columns - a.columns);
  throw new UserError(
    likeliest ? `${path}:${likeliest.fault}` : `${path} has no column named "${required}". ${advice}`,
  );
}

/** The rows that hold anything, up to the first that cannot be read. */
function parseRows(bytes: Buffer, delimiter: string): { rows: Parsed[]; broken?: string } {
  const rows: Parsed[] = [];
  try {
    parse(bytes, {
      delimiter,
      bom: true,
      ltrim: delimiter !== "\t",
      record_delimiter: ["\r\n", "\n", "\r"],
      relax_column_count: true,
      relax_quotes: true,
      on_record(record: string[], { lines }): undefined {
        const cells = record.map((cell) => cell.replaceAll("\r\n", "\n").trim());
        if (cells.some(Boolean)) rows.push({ line: lines, cells });
      },
    });
    return { rows };
  } catch (error) {
    return { rows, broken: `${(rows.at(-1)?.line ?? 0) + 1}: ${messageOf(error)}.` };
  }
}

function faultIn(header: Parsed, rows: Parsed[]): string | undefined {
  const garbled = [header, ...rows].find(({ cells }) => cells.some((cell) => cell.includes("\ufffd")));
  if (garbled)
    return `${garbled.line}: this is not UTF-8, so its letters cannot be told for sure. Save the file as "CSV UTF-8".`;
  const names = header.cells.map((cell) => cell.toLowerCase());
  const repeated = names.find((name, at) => name && names.indexOf(name) < at);
  if (repeated) return `${header.line}: two columns are named "${repeated}".`;
  const long = rows.find(({ cells }) => cells.slice(names.length).some(Boolean));
  return (
    long &&
    `${long.line}: this row has more cells than the header. Put quotes around a text that holds the separator.`
  );
}

function fieldsOf(header: Parsed, { cells }: Parsed): Record<string, string> {
  return Object.fromEntries(header.cells.map((name, at) => [name || `column ${at + 1}`, cells[at] ?? ""]));
}
