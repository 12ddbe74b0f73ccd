import { createWriteStream } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { PassThrough } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { messageOf, UserError } from "@spanreel/trace";
import type { Command } from "commander";
import { connectTo, type ServerFlags, withServer } from "../server-client.ts";

export function exportCommand(program: Command): void {
  withServer(program.command("export"))
    .description("write a project's traces, marks and notes to a file that `import` reads")
    .argument("[file]", "gzipped if it ends in .gz. Default: standard output")
    .action(exportProject);
}

async function exportProject(file: string | undefined, flags: ServerFlags): Promise<void> {
  const body = (await connectTo(flags).request("GET", "/export")).body ?? [];
  if (!file) return pipeline(body, process.stdout);

  // A broken export must not take the place of an earlier whole one.
  const partial = `${file}.partial`;
  try {
    await pipeline(body, /\.gz$/i.test(file) ? createGzip() : new PassThrough(), createWriteStream(partial));
    await rename(partial, file);
  } catch (error) {
    await rm(partial, { force: true });
    throw new UserError(`Cannot export to ${file}: ${messageOf(error)}`);
  }
  console.error(`Wrote ${file}.`);
}
