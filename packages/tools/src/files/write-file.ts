import { mkdir, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { type Tool, ToolError, tool } from "@spanreel/runtime";
import { z } from "zod";
import { explainFor } from "./file-error.ts";
import type { Root } from "./root.ts";

export function writeFileTool(root: Root): Tool {
  return tool({
    name: "write_file",
    description: "Create or replace a text file, and any folders that it needs.",
    effect: "write",
    idempotent: true,
    root: root.path,
    parameters: z.object({
      path: z.string().describe("The file, relative to the workspace"),
      content: z.string().describe("Its whole new text"),
    }),
    async execute({ path, content }) {
      const real = await root.resolve(path);
      const existing = await stat(real).catch(() => null);
      if (existing && !existing.isFile()) {
        throw new ToolError("bad-arguments", `Cannot write ${path}: it is not a regular file.`);
      }
      await mkdir(dirname(real), { recursive: true }).catch(explainFor(path));
      await writeFile(real, content).catch(explainFor(path));
      return `Wrote ${Buffer.byteLength(content)} bytes to ${root.show(real)}.`;
    },
  });
}
