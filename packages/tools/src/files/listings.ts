import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { type Tool, tool } from "@spanreel/runtime";
import type { Json } from "@spanreel/trace";
import picomatch from "picomatch";
import { z } from "zod";
import { explainFor } from "./file-error.ts";
import type { Root } from "./root.ts";

const PAGE_SIZE = 1000;
const NOT_SEARCHED = new Set([".git", "node_modules"]);

const offset = z.int().min(0).optional().describe("The next_offset of the last page");

export function listDirTool(root: Root): Tool {
  return tool({
    name: "list_dir",
    description: "List the paths in a folder. Folders end in a slash.",
    effect: "read",
    root: root.path,
    parameters: z.object({
      path: z.string().describe('The folder, relative to the workspace, which is "."'),
      offset,
    }),
    async execute({ path, offset }) {
      const folder = await root.resolve(path);
      const entries = await readdir(folder, { withFileTypes: true }).catch(explainFor(path));
      const paths = entries.map(
        (entry) => root.show(join(folder, entry.name)) + (entry.isDirectory() ? "/" : ""),
      );
      return pageOf(paths, offset);
    },
  });
}

export function findFilesTool(root: Root): Tool {
  return tool({
    name: "find_files",
    description: "Find files by name, at any depth.",
    effect: "read",
    role: "find-files",
    root: root.path,
    parameters: z.object({
      pattern: z.string().min(1).max(256).describe('A file name or a glob, such as "*.log" or "src/**/*.ts"'),
      path: z.string().optional().describe("The folder to search. Default: the whole workspace"),
      offset,
    }),
    async execute({ pattern, path = ".", offset }, { signal }) {
      const folder = await root.resolve(path);
      const glob = root.show(await root.resolve(pattern));
      const matches = picomatch([glob, `**/${glob}`], {
        dot: true,
        nocase: true,
        noextglob: true,
        nonegate: true,
      });
      const found: string[] = [];
      for await (const file of filesUnder(folder, path, signal)) {
        if (matches(root.show(file))) found.push(root.show(file));
      }
      return pageOf(found, offset);
    },
  });
}

/** Follows no link, and passes over any subfolder that cannot be read. */
async function* filesUnder(start: string, shownAs: string, signal: AbortSignal): AsyncIterable<string> {
  const folders = [start];
  for (const folder of folders) {
    signal.throwIfAborted();
    const onError = folder === start ? explainFor(shownAs) : (): [] => [];
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(onError)) {
      if (entry.isFile()) yield join(folder, entry.name);
      else if (entry.isDirectory() && !NOT_SEARCHED.has(entry.name)) folders.push(join(folder, entry.name));
    }
  }
}

function pageOf(all: string[], offset = 0): Json {
  const end = offset + PAGE_SIZE;
  const paths = all.sort().slice(offset, end);
  return end >= all.length ? paths : { paths, total: all.length, has_more: true, next_offset: end };
}
