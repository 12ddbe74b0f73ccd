import { type LogVersion, logVersionSchema, type WholeLog } from "../growth.ts";
import { asObject, type JsonObject, stringifyJson } from "../json.ts";
import { readRequest } from "../otlp/decode.ts";
import { tracesToJson } from "../otlp/encode.ts";
import { UserError } from "../user-error.ts";
import type { Found, RecordImporter } from "./importer.ts";

/** OTLP's JSON: a request, one of its resources, or a request as Tempo or Jaeger's API wraps it. */
export const otlp: RecordImporter = {
  telltale: /"(?:resourceSpans|resourceLogs|scopeSpans)"/,
  recognizes: (record) => requestIn(record) !== undefined,
  read(record: JsonObject): Found[] {
    const request = requestIn(record) ?? {};
    const isOfSpans = "resourceSpans" in request || "batches" in request;
    const decoded = readRequest(request, isOfSpans ? "traces" : "logs");
    const isEmpty = isOfSpans && decoded.spans.length === 0 && !decoded.rejected;
    if (record.logVersion === undefined) return isEmpty ? [] : [{ type: "spans", ...decoded }];

    const version = logVersionSchema.safeParse(record.logVersion).data;
    const { spans, rejected } = decoded;
    if (
      !version ||
      rejected ||
      spans.length === 0 ||
      spans.some(({ traceId }) => traceId !== version.traceId)
    )
      throw new UserError('"logVersion" does not describe the spans beside it');
    return [{ type: "log", key: version.key, version: (): LogVersion => version, spans: () => spans }];
  },
};

function requestIn(record: JsonObject): JsonObject | undefined {
  if ("scopeSpans" in record) return { resourceSpans: [record] };
  return [record, asObject(record.trace), asObject(record.result)].find(
    (request) => request && ("resourceSpans" in request || "batches" in request || "resourceLogs" in request),
  );
}

/** A log as one line of a file, in which form `spanreel import` hands it to a server. */
export function logToLine({ version, spans }: WholeLog): string {
  return `${stringifyJson({ logVersion: version, ...tracesToJson(spans) })}\n`;
}

/** The lines of a project's export that are not traces. */
export const annotations: RecordImporter = {
  telltale: /^\{"spanreel":/,
  recognizes: (record) => "spanreel" in record,
  read: (record) => [{ type: "annotations", record }],
};
