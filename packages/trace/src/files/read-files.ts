import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "../user-error.ts";
import { type Entry, readTraceStream } from "./read-stream.ts";

const TRACE_FILE = /\.(?:json|jsonl|ndjson|pb|binpb|otlp|gz)$/i;

export interface ReadOptions {
  /** `total` is 0 where only standard input is read. */
  onProgress?(bytesRead: number, total: number): void;
}

/** Streams trace files, the trace files under folders, and standard input, which is named `-`. */
export async function* readTraceFiles(
  paths: readonly string[],
  { onProgress }: ReadOptions = {},
): AsyncGenerator<Entry> {
  const files: File[] = [];
  for (const path of paths) {
    try {
      const found = await filesAt(path);
      if (found.length === 0)
        yield { type: "problem", message: `${path}: the folder has no .json, .jsonl, .pb or .gz file` };
      for (const file of found) files.push(file);
    } catch (error) {
      const isMissing = (error as NodeJS.ErrnoException).code === "ENOENT";
      yield {
        type: "problem",
        message: `${path}: ${isMissing ? "no such file or folder" : messageOf(error)}`,
      };
    }
  }

  const total = files.reduce((sum, { size }) => sum + size, 0);
  let bytesRead = 0;
  async function* counted(path: string): AsyncGenerator<Buffer> {
    for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
      bytesRead += chunk.length;
      onProgress?.(bytesRead, total);
      yield chunk;
    }
  }
  for (const { path } of files) yield* readTraceStream(path === "-" ? "stdin" : path, counted(path));
}

interface File {
  path: string;
  size: number;
}

async function filesAt(path: string): Promise<File[]> {
  if (path === "-") return [{ path, size: 0 }];
  const stats = await stat(path);
  if (!stats.isDirectory()) return [{ path, size: stats.size }];
  const files: File[] = [];
  for (const name of (await readdir(path, { recursive: true })).sort()) {
    if (!TRACE_FILE.test(name) || /(?:^|[/\\])\./.test(name)) continue;
    const found = await stat(join(path, name));
    if (found.isFile()) files.push({ path: join(path, name), size: found.size });
  }
  return files;
}
