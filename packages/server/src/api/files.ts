import { ingest } from "@spanreel/store/spans/ingest";
import type { Batch } from "@spanreel/trace";
import { readTraceStream } from "@spanreel/trace/files";
import { z } from "zod";
import { FULL, redacted } from "../otlp/receiver.ts";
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
    reply: z.object({ traces: z.int(), problems: z.array(z.string()) }),
    async handle(call) {
      const traces = new Set<string>();
      const problems = new Set<string>();
      const waiting: Batch[] = [];
      let count = 0;
      async function store(): Promise<void> {
        const batch = {
          spans: waiting.flatMap(({ spans }) => spans),
          logs: waiting.splice(0).flatMap(({ logs }) => logs),
        };
        const left = await ingest(call.ingestPool, call.project, redacted(batch, call), { fromFile: true });
        if (left.spans + left.logs > 0) problems.add(FULL);
        count = 0;
      }

      for await (const entry of readTraceStream(call.query.name, call.request)) {
        if (entry.type === "annotations")
          problems.add("Its marks and notes were left out. `spanreel import` restores them.");
        else if (entry.type === "problem") {
          if (problems.size < MAX_PROBLEMS) problems.add(entry.message);
        } else {
          for (const { traceId } of entry.batch.spans) traces.add(traceId);
          waiting.push(entry.batch);
          count += entry.batch.spans.length + entry.batch.logs.length;
          if (count >= SPANS_AT_ONCE) await store();
        }
      }
      await store();
      return { traces: traces.size, problems: [...problems] };
    },
  }),
];
