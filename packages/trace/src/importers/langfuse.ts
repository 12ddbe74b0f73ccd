import { Attr } from "../attributes.ts";
import { asName, textAt } from "../dialects/facts.ts";
import { toolMessageFacts } from "../dialects/langchain.ts";
import {
  asArray,
  asObject,
  asString,
  dig,
  isObject,
  type Json,
  type JsonObject,
  toText,
  tryParseJson,
} from "../json.ts";
import { isRole } from "../messages/messages.ts";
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
import { jsonText, known, latest, type MaybeAttributes, objectsIn, scalarsIn, timeOf } from "./fields.ts";
import { type Found, foundSpans, type RecordImporter } from "./importer.ts";
import { statedCost, sumOf, type Tokens, tokenAttributes } from "./tokens.ts";

const SOURCE = sourceNamed("langfuse");

/** Langfuse's download of a trace, its API's replies, and the rows of its exports of traces and observations. */
export const langfuse: RecordImporter = {
  telltale: /"(?:parentObservationId|parent_observation_id|observations)"/,
  recognizes: (record) => rowsIn(record).some((row) => isObservation(row) || isTrace(row)),
  read(record: JsonObject): Found[] {
    const rows = rowsIn(record);
    const nested = rows.flatMap((row) => objectsIn(row.observations).map(inCamelCase));
    const observations = new Map([...nested, ...rows.filter(isObservation)].map((row) => [row.id, row]));
    const traces = rows.filter(isTrace);
    const context = {
      traceIds: new Set(traces.map(({ id }) => id)),
      wrappers: new Set(
        [...observations.values()].flatMap(({ type, parentObservationId: parent }) =>
          type === "GENERATION" || type === "TOOL" ? [parent] : [],
        ),
      ),
    };
    const spans = [...observations.values()].map((observation) => observationSpan(observation, context));
    return [foundSpans([...traces.map(traceSpan), ...spans])];
  },
};

function rowsIn(record: JsonObject): JsonObject[] {
  const beside =
    "id" in record ? [record] : objectsIn([record.trace ?? null, record.observations ?? []].flat());
  return [...beside, ...objectsIn(record.data)].map(inCamelCase);
}

/** The exports to blob storage name the same fields in snake case. */
function inCamelCase(row: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(row).map(([key, value]) => [
      key.replace(/_(.)/g, (_, letter) => letter.toUpperCase()),
      value,
    ]),
  );
}

function isObservation(row: JsonObject): boolean {
  return "traceId" in row && "startTime" in row && /^[A-Z]+$/.test(asString(row.type) ?? "");
}

function isTrace(row: JsonObject): boolean {
  const isLangfuses = "observations" in row || "bookmarked" in row || "htmlPath" in row;
  return "id" in row && "timestamp" in row && isLangfuses && !isObservation(row);
}

/** Inputs, outputs and metadata are often JSON as text. */
function parsed(value: Json | undefined): Json | undefined {
  const once = (text: Json | undefined): Json | undefined => {
    const json = typeof text === "string" && /^(?:[[{"]|null$)/.test(text) ? tryParseJson(text) : undefined;
    return json === undefined ? text : json;
  };
  return once(once(value));
}

function idAt(row: JsonObject, key: string): string {
  const id = asName(row[key]);
  if (!id) throw new UserError(`a Langfuse record has no "${key}"`);
  return id;
}

/** A trace is not one of its observations, but it holds the task, the answer and the scores. */
function traceSpan(trace: JsonObject): Span {
  const traceId = idAt(trace, "id");
  const startTime = timeOf(trace.timestamp);
  const ends = objectsIn(trace.observations).map(({ endTime }) => timeOf(endTime));
  const scores = objectsIn(trace.scores).map(({ name, value }) => [toText(name ?? ""), value]);
  const exported = {
    traceId,
    id: `trace ${traceId}`,
    parentId: undefined,
    name: asString(trace.name) ?? "trace",
    startTime,
    endTime: latest([startTime, ...ends]),
    error: objectsIn(trace.observations)
      .filter(({ parentObservationId, type }) => !parentObservationId && type !== "TOOL")
      .map(errorOf)
      .at(-1),
    attributes: {
      ...runAttributes(parsed(trace.input), replyIn(parsed(trace.output))),
      ...traceAttributes(trace, trace.name),
      [Attr.scores]: jsonText(scalarsIn(Object.fromEntries(scores))),
    },
  };
  return spanOf(exported, SOURCE);
}

function traceAttributes(row: JsonObject, name: Json | undefined): MaybeAttributes {
  return {
    "gen_ai.agent.name": asString(name),
    "gen_ai.agent.version": asName(row.release ?? row.version),
    "user.id": asName(row.userId),
    "gen_ai.conversation.id": asName(row.sessionId),
    [Attr.metadata]: jsonText(scalarsIn(asObject(parsed(row.metadata)) ?? {})),
  };
}

function errorOf({ level, statusMessage }: JsonObject): string | undefined {
  return level === "ERROR" ? (asString(statusMessage) ?? "") : undefined;
}

/** What the rest of a record shows: the traces that it has, and the observations with a call inside. */
type Context = Record<"traceIds" | "wrappers", ReadonlySet<Json | undefined>>;

function observationSpan(observation: JsonObject, { traceIds, wrappers }: Context): Span {
  const traceId = idAt(observation, "traceId");
  const name = asString(observation.name) ?? "";
  const parentId =
    asName(observation.parentObservationId) ?? (traceIds.has(traceId) ? `trace ${traceId}` : undefined);
  const sent = sentAttributes(observation);
  const own = attributesOf(observation, name, sent, {
    isRoot: !parentId,
    wraps: wrappers.has(observation.id),
  });
  const exported = {
    traceId,
    id: idAt(observation, "id"),
    parentId,
    name,
    startTime: timeOf(observation.startTime),
    endTime: timeOf(observation.endTime),
    error: errorOf(observation),
    attributes: {
      ...sent,
      ...(!parentId && known(traceAttributes(observation, observation.traceName ?? name))),
      ...known(own),
    },
  };
  return spanOf(exported, SOURCE);
}

/** What came as OpenTelemetry keeps its own attributes, which the dialects know. A zero is left in OTLP's form. */
function sentAttributes({ metadata }: JsonObject): MaybeAttributes {
  const fields = scalarsIn(asObject(dig(parsed(metadata), "attributes")) ?? {}) ?? {};
  return Object.fromEntries(
    Object.entries(fields).map(([key, value]) => [key, value === '{"intValue":0}' ? 0n : value]),
  ) as MaybeAttributes;
}

function attributesOf(
  observation: JsonObject,
  name: string,
  sent: MaybeAttributes,
  { isRoot, wraps }: Record<"isRoot" | "wraps", boolean>,
): MaybeAttributes {
  const [input, output, metadata] = [observation.input, observation.output, observation.metadata].map(parsed);
  const model = asString(observation.model ?? observation.providedModelName);
  const tokens = tokensIn(observation);
  const tool = textAt(known(sent), "ai.toolCall.name", "gen_ai.tool.name");
  // Before it had a type for tools, only LangChain's message showed that a span was one.
  const gaveResult = !wraps && toolMessageFacts(output).tool === name;
  if (observation.type === "TOOL" || tool || gaveResult) return toolAttributes(tool ?? name, input, output);
  // Whole functions are often typed as generations too.
  if (observation.type === "GENERATION" && !wraps && (model || tokens || !isRoot)) {
    const cost =
      dig(observation.costDetails, "total") ?? observation.calculatedTotalCost ?? observation.totalCost;
    // The LangChain integration lists the tools among the messages.
    const isTool = (message: Json): boolean => dig(message, "content", "type") === "function";
    const listed = asArray(input)?.filter(isTool) ?? [];
    const tools =
      listed.length > 0 ? listed.map((tool) => dig(tool, "content") ?? null) : dig(metadata, "tools");
    return {
      "gen_ai.tool.definitions": jsonText(tools),
      ...known(
        exchangeAttributes(
          asArray(input)
            ?.filter((message) => !isTool(message))
            .map(repaired) ?? input,
          replyIn(output),
        ),
      ),
      "gen_ai.request.model": model,
      [Attr.costUsd]: statedCost(cost),
      ...tokenAttributes(tokens),
    };
  }
  return {
    ...((isRoot || observation.type === "AGENT") && runAttributes(input, replyIn(output))),
    "gen_ai.agent.name": observation.type === "AGENT" ? name : undefined,
    "langfuse.type": asString(observation.type),
    "langfuse.input": textOrNothing(input),
    "langfuse.output": textOrNothing(output),
  };
}

/** Of a reply of the Vercel AI SDK that calls tools, Langfuse keeps the bare list of calls. */
function replyIn(output: Json | undefined): Json | undefined {
  const calls = objectsIn(output).filter((call) => "toolName" in call);
  return calls.length > 0 ? { role: "assistant", tool_calls: calls } : output && repaired(output);
}

/** The LangChain integration may leave a reply's calls among its extras, and give a tool's name as the role. */
function repaired(message: Json): Json {
  if (!isObject(message) || !("additional_kwargs" in message)) return message;
  const { role, type, tool_calls, additional_kwargs } = message;
  if (typeof role === "string" && !isRole(role)) return { ...message, role: "tool", name: role };
  const calls = tool_calls ?? dig(additional_kwargs, "tool_calls") ?? null;
  return { ...message, ...(type === "AIMessageChunk" && { type: "ai" }), tool_calls: calls };
}

/** Each kind of token is counted once, under a name that says whether it is input or output. */
function tokensIn(observation: JsonObject): Tokens | undefined {
  const { usageDetails, usage, promptTokens, completionTokens, inputUsage, outputUsage } = observation;
  const details = Object.entries(asObject(parsed(usageDetails)) ?? {});
  const sum = (name: RegExp): number =>
    sumOf(...details.flatMap(([key, count]) => (name.test(key) ? [count ?? Number.NaN] : [])));
  const side = (name: RegExp, older: Json | undefined): number =>
    details.some(([key]) => name.test(key)) ? sum(name) : sumOf(older);
  const tokens = {
    input: side(/input/, dig(usage, "input") ?? promptTokens ?? inputUsage),
    output: side(/output/, dig(usage, "output") ?? completionTokens ?? outputUsage),
    cacheRead: sum(/input_cached|cache_read/),
    cacheWrite: sum(/cache_(?:creation|write)/),
    reasoning: sum(/reasoning/),
  };
  return tokens.input === 0 && tokens.output === 0 ? undefined : tokens;
}
