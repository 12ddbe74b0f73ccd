import { ingest } from "@spanreel/store/spans/ingest";
import { ingestLogs } from "@spanreel/store/spans/ingest-logs";
import type { Batch } from "@spanreel/trace";
import { readTraceStream } from "@spanreel/trace/files";
import type { WholeLog } from "@spanreel/trace/growth";
import { z } from "zod";
import { refuseTooManyItems } from "../bodies/item-limit.ts";
import { FULL, redacted } from "../otlp/receiver.ts";
import type { Services } from "../services.ts";
import { route } from "./route.ts";

const SPANS_AT_ONCE = 500;
const MAX_PROBLEMS = 20;

export const fileRoutes = [
  route({
    method: "post",
    path: "/files",
    summary: "Import one trace file of any form, which is the request's body",
    needs: "ingest",
    query: z.object({ name: z.string().max(255).default("the file") }),
    reply: z.object({
      traces: z.int(),
      problems: z.array(z.string()),
      storedAs: z
        .record(z.string(), z.string())
        .describe("For each log that was already stored under another trace id, as a grown one is: that id"),
    }),
    async handle(call) {
      const upload = new Upload(call, call.project);
      for await (const entry of readTraceStream(call.query.name, call.request, refuseTooManyItems)) {
        if (entry.type === "problem") upload.complain(entry.message);
        else if (entry.type === "batch") await upload.addBatch(entry.batch);
        else if (entry.type === "log") await upload.addLog(entry.spans, entry.version());
        else if (entry.type === "annotations")
          upload.complain("Its marks and notes were left out. `spanreel import` restores them.");
      }
      await upload.store();
      const { traces, problems, storedAs } = upload;
      return { traces: traces.size, problems: [...problems], storedAs };
    },
  }),
];

/** Stores what one file holds, a few hundred spans at a time. */
class Upload {
  readonly traces = new Set<string>();
  readonly problems = new Set<string>();
  readonly storedAs: Record<string, string> = {};
  readonly #services: Services;
  readonly #project: string;
  readonly #batches: Batch[] = [];
  readonly #logs: WholeLog[] = [];
  #waiting = 0;

  constructor(services: Services, project: string) {
    this.#services = services;
    this.#project = project;
  }

  complain(problem: string): void {
    if (this.problems.size < MAX_PROBLEMS) this.problems.add(problem);
  }

  async addBatch(batch: Batch): Promise<void> {
    for (const { traceId } of batch.spans) this.traces.add(traceId);
    this.#batches.push(batch);
    await this.#count(batch.spans.length + batch.logs.length);
  }

  async addLog(spans: WholeLog["spans"], version: WholeLog["version"]): Promise<void> {
    this.#logs.push({ version, spans: redacted({ spans, logs: [] }, this.#services).spans });
    await this.#count(spans.length);
  }

  async store(): Promise<void> {
    const { ingestPool } = this.#services;
    const [batches, logs] = [this.#batches.splice(0), this.#logs.splice(0)];
    const batch = { spans: batches.flatMap(({ spans }) => spans), logs: batches.flatMap(({ logs }) => logs) };
    const left = [
      await ingest(ingestPool, this.#project, redacted(batch, this.#services), { fromFile: true }),
    ];
    if (logs.length > 0) {
      const { traceIds, overflow } = await ingestLogs(ingestPool, this.#project, logs);
      left.push(overflow);
      for (const [index, { version }] of logs.entries()) {
        const stored = traceIds[index] ?? version.traceId;
        this.traces.add(stored);
        if (stored !== version.traceId) this.storedAs[version.traceId] = stored;
      }
    }
    if (left.some(({ spans, logs }) => spans + logs > 0)) this.problems.add(FULL);
    this.#waiting = 0;
    this.#services.wake();
  }

  async #count(spans: number): Promise<void> {
    this.#waiting += spans;
    if (this.#waiting >= SPANS_AT_ONCE) await this.store();
  }
}
