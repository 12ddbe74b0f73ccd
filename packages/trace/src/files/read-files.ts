import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join, normalize, parse } from "node:path";
import { messageOf } from "../user-error.ts";
import type { Entry, LogFilter } from "./entry.ts";
import { groupOf, mayHoldTraces, readCollection, readGroup } from "./read-stream.ts";
import { problemAt } from "./record-reader.ts";
import type { Chunks, NamedBytes } from "./unpack.ts";

export interface ReadOptions {
  /** `total` is 0 where only standard input is read. */
  onProgress?(bytesRead: number, total: number): void;
}

/** What one of the user's paths stands for. */
export type Input =
  /** A file comes with those that hold the rest of its run. A `pipe` can be read only once. */
  | { type: "folder" | "file" | "pipe"; path: string; files: File[] }
  | { type: "unreadable"; path: string; problem: string };

interface File {
  path: string;
  size: number;
}

/** Streams trace files, the trace files under folders, and standard input, which is named `-`. */
export async function* readTraceFiles(
  paths: readonly string[],
  options: ReadOptions = {},
): AsyncGenerator<Entry> {
  yield* readInputs(await inputsAt(paths), options);
}

export async function* readInputs(
  inputs: readonly Input[],
  { onProgress, wants }: ReadOptions & { wants?: LogFilter },
): AsyncGenerator<Entry> {
  const total = inputs
    .flatMap((input) => ("files" in input ? input.files : []))
    .reduce((sum, { size }) => sum + size, 0);
  let bytesRead = 0;
  const bytesOf = ({ path }: File): NamedBytes => ({
    name: path === "-" ? "stdin" : path,
    async *open(): Chunks {
      for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
        bytesRead += chunk.length;
        onProgress?.(bytesRead, total);
        yield chunk;
      }
    },
  });
  for (const input of inputs) {
    if (input.type === "unreadable") yield problemAt(input.path, input.problem);
    else if (input.type !== "folder") yield* readGroup(input.files.map(bytesOf), { origin: "named", wants });
    else yield* readCollection(input.path, input.files.map(bytesOf), { origin: "folder", wants });
  }
}

export async function inputsAt(paths: readonly string[]): Promise<Input[]> {
  const inputs: Input[] = [];
  const groups = new Map<string, Map<string, File>>();
  for (const path of paths) {
    const input = await inputAt(path).catch((error: NodeJS.ErrnoException): Input => {
      const problem = error.code === "ENOENT" ? "no such file or folder" : messageOf(error);
      return { type: "unreadable", path, problem };
    });
    if (input.type !== "file") {
      inputs.push(input);
      continue;
    }
    // A pattern such as `events/*` names the files of one run one by one.
    const group = groups.get(groupAt(path)) ?? new Map<string, File>();
    if (group.size === 0) inputs.push(input);
    for (const file of input.files) group.set(normalize(file.path), file);
    groups.set(groupAt(path), group);
  }
  return inputs.map((input) =>
    input.type === "file"
      ? { ...input, files: [...(groups.get(groupAt(input.path))?.values() ?? [])] }
      : input,
  );
}

function groupAt(path: string): string {
  return groupOf(normalize(path));
}

async function inputAt(path: string): Promise<Input> {
  const stats = path === "-" ? null : await stat(path);
  if (stats?.isDirectory()) return { type: "folder", path, files: await filesUnder(path) };
  if (!stats?.isFile()) return { type: "pipe", path, files: [{ path, size: 0 }] };
  // The rest of a run, such as its sub-agents, may be in a folder that has the file's name.
  const { dir, name } = parse(path);
  const beside = await filesUnder(join(dir, name)).catch(() => []);
  const rest = beside.filter((file) => groupAt(file.path) === groupAt(path));
  return { type: "file", path, files: [{ path, size: stats.size }, ...rest] };
}

async function filesUnder(folder: string): Promise<File[]> {
  const files: File[] = [];
  for (const name of (await readdir(folder, { recursive: true })).sort()) {
    if (/(?:^|[/\\])\./.test(name)) continue;
    const path = join(folder, name);
    // A link may lead nowhere, and an agent that is running may have removed a file since.
    const found = await stat(path).catch(() => null);
    if (found?.isFile()) files.push({ path, size: mayHoldTraces(path) ? found.size : 0 });
  }
  return files;
}
