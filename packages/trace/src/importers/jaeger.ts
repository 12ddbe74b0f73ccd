import { asObject, asString, type Json, type JsonObject, toText } from "../json.ts";
import { readRequest } from "../otlp/decode.ts";
import { UserError } from "../user-error.ts";
import { listAt, matches, numberIn, objectsIn } from "./fields.ts";
import type { RecordImporter } from "./importer.ts";

/** What Jaeger's "Download JSON" saves. It is put back into OTLP, whose reader checks it. */
export const jaeger: RecordImporter = {
  telltale: /"traceID"/,
  recognizes: (record) => tracesIn(record).some((trace) => "traceID" in trace && "spans" in trace),
  read: (record) =>
    tracesIn(record).map((trace) => {
      const processes = asObject(trace.processes) ?? {};
      const resourceSpans = listAt(trace, "spans").map((span) =>
        resourceOf(span, asObject(span.process ?? processes[toText(span.processID ?? "")]) ?? {}),
      );
      if (resourceSpans.length === 0) throw new UserError("a Jaeger trace has no spans");
      return { type: "spans", ...readRequest({ resourceSpans }, "traces") };
    }),
};

function tracesIn(record: JsonObject): JsonObject[] {
  return "traceID" in record ? [record] : objectsIn(record.data);
}

/** Jaeger holds as tags what OTLP has fields for. */
const FIELD_TAGS = /^(?:span\.kind|error|otel\.(?:status_code|status_description|(?:scope|library)\.\w+))$/;

function resourceOf(span: JsonObject, process: JsonObject): JsonObject {
  const tags = objectsIn(span.tags);
  const tag = (...keys: string[]): Json =>
    tags.find(({ key }) => keys.some((wanted) => wanted === key))?.value ?? null;
  const references = objectsIn(span.references);
  const ofTrace = references.filter(({ traceID }) => traceID === span.traceID);
  const parent = ofTrace.find(({ refType }) => refType === "CHILD_OF") ?? ofTrace[0];
  const failed = toText(tag("error")) === "true";
  const converted = {
    ...idsOf(span),
    parentSpanId: padded(parent?.spanID ?? span.parentSpanID, 16),
    name: span.operationName ?? null,
    kind: `SPAN_KIND_${asString(tag("span.kind"))?.toUpperCase()}`,
    startTimeUnixNano: nanos(span.startTime),
    endTimeUnixNano: nanos(span.startTime, span.duration),
    status: {
      code: `STATUS_CODE_${failed ? "ERROR" : toText(tag("otel.status_code"))}`,
      message: tag("otel.status_description"),
    },
    attributes: tags.filter(({ key }) => !matches(FIELD_TAGS, key)).map(attributeOf),
    events: objectsIn(span.logs).map(eventOf),
    links: references.filter((reference) => reference !== parent).map(idsOf),
  };
  const service = { key: "service.name", value: process.serviceName ?? null };
  const scope = {
    name: tag("otel.scope.name", "otel.library.name"),
    version: tag("otel.scope.version", "otel.library.version"),
  };
  return {
    resource: { attributes: [service, ...objectsIn(process.tags)].map(attributeOf) },
    scopeSpans: [{ scope, spans: [converted] }],
  };
}

function idsOf({ traceID, spanID }: JsonObject): JsonObject {
  return { traceId: padded(traceID, 32), spanId: padded(spanID, 16) };
}

/** Jaeger leaves out leading zeros. */
function padded(id: Json | undefined, digits: number): Json {
  return typeof id === "string" ? id.padStart(digits, "0") : (id ?? null);
}

/** The sum of some microseconds. What is not a number stays so, for OTLP's reader to reject. */
function nanos(...micros: (Json | undefined)[]): Json {
  const sum = micros.reduce<number>((total, part) => total + numberIn(part), 0);
  return Number.isSafeInteger(sum) ? BigInt(sum) * 1000n : "not a time";
}

function eventOf({ timestamp, fields }: JsonObject): JsonObject {
  const name = objectsIn(fields).find(({ key }) => key === "event");
  return {
    name: toText(name?.value ?? "log"),
    timeUnixNano: nanos(timestamp),
    attributes: objectsIn(fields)
      .filter((field) => field !== name)
      .map(attributeOf),
  };
}

const VALUE_FIELDS = new Map<Json | undefined, string>([
  ["bool", "boolValue"],
  ["int64", "intValue"],
  ["float64", "doubleValue"],
  ["binary", "bytesValue"],
]);

function attributeOf({ key = null, type, value = null }: JsonObject): JsonObject {
  const field = VALUE_FIELDS.get(type);
  return { key, value: field ? { [field]: value } : { stringValue: value === null ? null : toText(value) } };
}
