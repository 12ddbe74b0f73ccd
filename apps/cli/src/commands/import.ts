import { type JsonObject, plural } from "@spanreel/trace";
import type { Command } from "commander";
import { ExitCode } from "../exit-code.ts";
import { Skipped } from "../reader/skipped.ts";
import { connectTo, type ServerFlags, withServer } from "../server-client.ts";
import { Progress } from "../terminal/progress.ts";
import { printable, printResult } from "../terminal/text.ts";

const ANNOTATIONS_AT_ONCE = 500;

export function importCommand(program: Command): void {
  withServer(program.command("import"))
    .description("send trace files, or a project's export, to a server and wait for their analysis")
    .argument("<file...>", "trace files or folders; - is standard input")
    .option("--json", "print the counts as a JSON object")
    .action(importFiles);
}

async function importFiles(files: string[], flags: ServerFlags & { json?: boolean }): Promise<void> {
  const { readTraceFiles } = await import("@spanreel/trace/files");
  const { Uploader } = await import("../upload.ts");
  const server = connectTo(flags);
  const progress = new Progress("Importing");
  function report(problem: string): void {
    progress.clear();
    console.error(`spanreel: ${printable(problem)}`);
    process.exitCode = ExitCode.error;
  }

  const uploader = new Uploader(server, { source: "file" }, report);
  const annotations: JsonObject[] = [];
  async function flush(): Promise<void> {
    await uploader.flush();
    if (annotations.length === 0) return;
    const { missing } = await server.api<{ missing: string[] }>(
      "POST",
      "/annotations",
      annotations.splice(0),
    );
    for (const id of missing) report(`there are marks or notes for the trace ${id}, but no spans`);
  }

  const sent = new Set<string>();
  const skipped = new Skipped();
  let spans = 0;
  for await (const entry of readTraceFiles(files, {
    onProgress: (done, total) => progress.update(done, total),
  })) {
    if (entry.type === "problem") report(entry.message);
    else if (entry.type === "annotations") {
      if (annotations.push(entry.record) >= ANNOTATIONS_AT_ONCE) await flush();
    } else if (entry.type === "skipped") skipped.add(entry.name);
    else {
      const read = entry.type === "log" ? entry.spans : entry.batch.spans;
      for (const { traceId } of read) sent.add(traceId);
      spans += read.length;
      if (entry.type === "log") await uploader.addLog({ version: entry.version(), spans: entry.spans });
      else await uploader.add(entry.batch);
    }
  }
  await flush();
  progress.clear();
  skipped.tell();
  const traces = new Set([...sent].map((id) => uploader.storedAs.get(id) ?? id));
  if (traces.size > 0) await server.waitForAnalysis();

  const [only, ...others] = traces;
  const link = only && others.length === 0 ? server.traceLink(only) : server.link("/traces");
  const inWords = `Imported ${plural(traces.size, "trace")} (${plural(spans, "span")}): ${link}`;
  if (flags.json || traces.size > 0) await printResult(flags, { traces: traces.size, spans, link }, inWords);
}
