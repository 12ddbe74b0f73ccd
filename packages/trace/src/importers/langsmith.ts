import { Attr } from "../attributes.ts";
import { asName, fromMetadata } from "../dialects/facts.ts";
import { asArray, asObject, asString, dig, type Json, type JsonObject, unwrapJson } from "../json.ts";
import type { Span } from "../span.ts";
import { UserError } from "../user-error.ts";
import {
  exchangeAttributes,
  runAttributes,
  sourceNamed,
  spanOf,
  textOrNothing,
  toolAttributes,
} from "./exported-span.ts";
import { jsonText, known, type MaybeAttributes, objectsIn, scalarsIn, timeOf } from "./fields.ts";
import { foundSpans, type RecordImporter } from "./importer.ts";
import { statedCost, tokenAttributes, tokensOf } from "./tokens.ts";

const SOURCE = sourceNamed("langsmith");

/** LangSmith's runs, each of which is a span: one to a record, in a list named `runs`, or with `child_runs`. */
export const langSmith: RecordImporter = {
  telltale: /"(?:run_type|dotted_order)"/,
  recognizes: (record) => runsIn(record).some((run) => "run_type" in run),
  read: (record) => [foundSpans(runsIn(record).flatMap((run) => spansOf(run)))],
};

function runsIn(record: JsonObject): JsonObject[] {
  return "run_type" in record ? [record] : objectsIn(record.runs);
}

/** A bulk export holds objects as JSON text, and the `langsmith` command moves some fields. */
function asInApi(run: JsonObject): JsonObject {
  const parsed = (key: string): Json => unwrapJson(run[key]) ?? null;
  return {
    ...asObject(run.token_usage),
    ...asObject(run.costs),
    ...run,
    inputs: parsed("inputs"),
    outputs: parsed("outputs"),
    feedback_stats: parsed("feedback_stats"),
    extra: parsed("extra") ?? { metadata: parsed("custom_metadata") },
    error: run.error || (run.status === "error" ? "It failed, and the export does not say why." : null),
  };
}

function spansOf(exportedRun: JsonObject, parent?: { id: string; traceId: string }): Span[] {
  const run = asInApi(exportedRun);
  const id = asName(run.id ?? run.run_id);
  const parentId = asName(run.parent_run_id) ?? parent?.id;
  // A dotted order is the time and the id of each ancestor, from the root down.
  const root = asString(run.dotted_order)?.split(".")[0]?.split("Z")[1];
  const traceId = asName(run.trace_id) ?? parent?.traceId ?? root ?? (parentId ? undefined : id);
  if (!id || !traceId) throw new UserError(`a LangSmith run has no "${id ? "trace_id" : "id"}"`);
  const name = asString(run.name) ?? "";
  const error = asString(run.error);
  const isCutOff = !parentId && run.end_time === null && !error;
  const exported = {
    traceId,
    id,
    parentId,
    name,
    startTime: timeOf(run.start_time),
    endTime: timeOf(run.end_time),
    error,
    attributes: {
      ...attributesOf(run, name, !parentId),
      ...(!parentId && traceAttributes(run)),
      ...(isCutOff && {
        [Attr.stopReason]: "incomplete",
        [Attr.stopMessage]: "It had not ended when it was exported.",
      }),
    },
  };
  const children = objectsIn(run.child_runs).flatMap((child) => spansOf(child, { id, traceId }));
  return [spanOf(exported, SOURCE), ...children];
}

function attributesOf(run: JsonObject, name: string, isRoot: boolean): MaybeAttributes {
  const { inputs, outputs } = run;
  if (run.run_type === "llm") return modelAttributes(run);
  if (run.run_type === "tool") {
    return {
      "gen_ai.tool.call.id": asString(dig(run.extra, "tool_call_id")),
      ...known(toolAttributes(name, only(inputs, "input"), only(outputs, "output"))),
      [Attr.toolUnanswered]: run.end_time === null ? true : undefined,
    };
  }
  return {
    ...(isRoot && { ...runAttributes(inputs, outputs), "gen_ai.agent.name": name }),
    "langsmith.run_type": asString(run.run_type),
    "langsmith.inputs": textOrNothing(inputs),
    "langsmith.outputs": textOrNothing(outputs),
  };
}

/** LangSmith wraps a value that is not an object in one with a single key. */
function only(value: Json | undefined, key: string): Json | undefined {
  return Object.keys(asObject(value) ?? {}).join() === key ? dig(value, key) : value;
}

function modelAttributes(run: JsonObject): MaybeAttributes {
  const { inputs, outputs, extra } = run;
  const generation = asArray(dig(outputs, "generations"))?.flat()[0];
  const message = dig(generation, "message");
  const reply = dig(message, "kwargs") ?? message;
  const tokens = [
    dig(reply, "usage_metadata"),
    dig(outputs, "usage_metadata"),
    dig(extra, "metadata", "usage_metadata"),
    dig(outputs, "llm_output", "token_usage"),
    dig(outputs, "usage"),
    run.total_tokens === 0 ? null : run,
  ]
    .map(tokensOf)
    .find(Boolean);
  const stopReason = asString(
    dig(generation, "generation_info", "finish_reason") ??
      dig(reply, "response_metadata", "stop_reason") ??
      dig(outputs, "choices", 0, "finish_reason") ??
      dig(outputs, "stop_reason"),
  );
  return {
    "gen_ai.tool.definitions": jsonText(dig(extra, "invocation_params", "tools")),
    ...known(exchangeAttributes(inputs, message ?? dig(generation, "text") ?? outputs)),
    "gen_ai.provider.name": asString(dig(extra, "metadata", "ls_provider")),
    "gen_ai.request.model": asString(
      dig(extra, "metadata", "ls_model_name") ??
        dig(extra, "invocation_params", "model") ??
        dig(inputs, "model"),
    ),
    "gen_ai.response.model": asString(dig(reply, "response_metadata", "model_name") ?? dig(outputs, "model")),
    "gen_ai.response.finish_reasons": stopReason === undefined ? undefined : [stopReason],
    [Attr.costUsd]: statedCost(run.total_cost),
    ...tokenAttributes(tokens),
  };
}

function traceAttributes({ extra, feedback_stats }: JsonObject): MaybeAttributes {
  const own = Object.entries(asObject(dig(extra, "metadata")) ?? {}).filter(
    ([key]) => !/^(?:ls_|langsmith_|langgraph_)/i.test(key),
  );
  const { metadata, userId, conversationId } = fromMetadata(scalarsIn(Object.fromEntries(own)));
  const scores = Object.entries(asObject(feedback_stats) ?? {}).map(([name, stats]) => [
    name,
    dig(stats, "avg"),
  ]);
  return {
    "user.id": userId,
    "gen_ai.conversation.id": conversationId,
    [Attr.metadata]: jsonText(metadata),
    [Attr.scores]: jsonText(scalarsIn(Object.fromEntries(scores))),
  };
}
