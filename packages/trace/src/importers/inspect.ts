import { asName } from "../dialects/facts.ts";
import { asObject, asString, dig, isObject, type Json, type JsonObject } from "../json.ts";
import { UserError } from "../user-error.ts";
import { listAt, scalarsIn } from "./fields.ts";
import type { Log, RecordImporter } from "./importer.ts";
import { transcriptOfSample } from "./inspect-events.ts";
import { sessionLog } from "./log/logs.ts";
import type { Ending } from "./log/transcript.ts";

/** An Inspect AI log, of which each sample is a run. An `.eval` file is a zip of its header and its samples. */
export const inspect: RecordImporter = {
  telltale: /"task_id"\s*:[\s\S]*"dataset"|"epoch"\s*:/,
  recognizes: (record) => isHeader(record) || isSample(record),
  groupOf: (path) =>
    /^(.*)(?:^|[/\\])(?:header|_journal[/\\]start|samples[/\\].*_epoch_\d+)\.json$/s
      .exec(path)?.[1]
      ?.concat("/"),
  *read(record: JsonObject, first: JsonObject): Generator<Log> {
    if (!isHeader(record)) yield* readSample(record, asObject(first.eval) ?? {}, record);
    else if (record.samples)
      for (const sample of listAt(record, "samples")) yield* readSample(sample, asObject(record.eval) ?? {});
  },
};

function isHeader(record: JsonObject): boolean {
  return isObject(record.eval) && "task" in record.eval && "version" in record;
}

/** Summaries have the same fields but these two. */
function isSample(record: JsonObject): boolean {
  return "epoch" in record && "target" in record && "messages" in record && "output" in record;
}

function readSample(sample: JsonObject, evaluation: JsonObject, record?: JsonObject): Log[] {
  const [provider, ...model] = asString(evaluation.model)?.split("/") ?? [];
  const { id, epoch } = sample;
  const place = [evaluation.eval_id ?? evaluation.task_id, id, epoch].map(asName).filter(Boolean);
  const about = {
    format: "inspect",
    id: asString(sample.uuid) ?? place.join("/"),
    agent: asString(evaluation.task),
    model: model.join("/") || provider,
    provider: model.length > 0 ? provider : undefined,
    metadata: { ...scalarsIn(asObject(sample.metadata) ?? {}), ...scalarsIn({ sample: id, epoch }) },
    scores: scoresOf(asObject(sample.scores) ?? {}),
  };
  const transcript = transcriptOfSample(sample);
  transcript.ending = endingOf(sample);
  const logs = sessionLog(about, transcript, { record });
  if (logs.length === 0) throw new UserError(`nothing is said in the sample ${asName(id) ?? ""}`.trim());
  return logs;
}

function endingOf({ error, limit, scores, total_time }: JsonObject): Ending | undefined {
  if (error) {
    const message = asString(dig(error, "message") ?? error) ?? "";
    return { how: message.startsWith("CancelledError") ? "aborted" : "error", message };
  }
  const type = asString(dig(limit, "type"));
  if (type === undefined) return scores || total_time ? { how: "finished" } : undefined;
  if (type === "operator") return { how: "aborted", message: "The operator stopped it." };
  return { how: "limit", message: asString(dig(limit, "reason")) ?? `It reached its ${type} limit.` };
}

/** What Inspect itself takes its letters and words for. */
const GRADES = new Map(Object.entries({ C: 1, P: 0.5, I: 0, N: 0, yes: 1, true: 1, no: 0, false: 0 }));

/** A score with several values gives one for each, named `scorer.value`. */
function scoresOf(scores: JsonObject): JsonObject {
  const numberOf = (value: Json): Json => {
    if (typeof value !== "string") return value;
    const number = value.trim() === "" ? Number.NaN : Number(value);
    return GRADES.get(value) ?? GRADES.get(value.toLowerCase()) ?? (Number.isFinite(number) ? number : value);
  };
  return Object.fromEntries(
    Object.entries(scores).flatMap(([name, score]) => {
      const value = dig(score, "value") ?? null;
      if (!isObject(value)) return [[name, numberOf(value)]];
      return Object.entries(value).map(([key, member]) => [`${name}.${key}`, numberOf(member)]);
    }),
  );
}
