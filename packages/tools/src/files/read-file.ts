import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { type Tool, ToolError, tool } from "@spanreel/runtime";
import { z } from "zod";
import { MAX_RESULT_LENGTH } from "../result-size.ts";
import { markInstructions } from "../untrusted.ts";
import { explainFor } from "./file-error.ts";
import type { Root } from "./root.ts";

export function readFileTool(root: Root): Tool {
  return tool({
    name: "read_file",
    description: "Read a text file. A long one comes a page at a time.",
    effect: "read",
    root: root.path,
    parameters: z.object({
      path: z.string().describe("The file, relative to the workspace"),
      offset: z.int().min(0).optional().describe("Where to go on from, as the last page said"),
    }),
    async execute({ path, offset = 0 }, context) {
      const real = await root.resolve(path);
      const file = await stat(real).catch(explainFor(path));
      if (!file.isFile()) {
        const what = file.isDirectory() ? "a folder. Use list_dir" : "not a regular file";
        throw new ToolError("bad-arguments", `${path} is ${what}.`);
      }
      if (offset > file.size) throw new ToolError("bad-arguments", `${path} ends at offset ${file.size}.`);

      const stream = createReadStream(real, { start: offset, end: offset + MAX_RESULT_LENGTH });
      const bytes = await buffer(stream).catch(explainFor(path));
      if (bytes.includes(0)) {
        throw new ToolError("unknown", `Cannot read ${path}: it is binary or UTF-16, not UTF-8 text.`);
      }
      const length = pageLength(bytes);
      const text = markInstructions(new TextDecoder().decode(bytes.subarray(0, length)));
      if (length < bytes.length) {
        return `${text}\n[Truncated: there is more. Go on with offset ${offset + length} of ${file.size}.]`;
      }
      context.processed(root.show(real));
      return text;
    },
  });
}

/** A page's text and, if it was cut, the offset of the next. */
export function splitPage(page: string): { text: string; next: number | null } {
  const note = /\n\[Truncated: there is more\. Go on with offset (\d+) of \d+\.\]$/.exec(page);
  return note ? { text: page.slice(0, note.index), next: Number(note[1]) } : { text: page, next: null };
}

/** A page ends after a line if it can, and never inside a character. */
function pageLength(bytes: Buffer): number {
  if (bytes.length <= MAX_RESULT_LENGTH) return bytes.length;
  const wholeLines = bytes.lastIndexOf("\n", MAX_RESULT_LENGTH - 1) + 1;
  const lastCharacter = bytes.findLastIndex((byte) => byte >> 6 !== 0b10);
  return wholeLines || (lastCharacter > 0 ? lastCharacter : MAX_RESULT_LENGTH);
}
