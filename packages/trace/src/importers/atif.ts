import { asCount, asName } from "../dialects/facts.ts";
import { asObject, asString, dig, type JsonObject, toText } from "../json.ts";
import { textOf } from "../message.ts";
import { readArguments, readParts, textIn } from "../messages/parts.ts";
import { UserError } from "../user-error.ts";
import { listAt, objectsIn, scalarsIn, timeOf } from "./fields.ts";
import type { Log, RecordImporter } from "./importer.ts";
import { recordLog } from "./log/logs.ts";
import { actionsIn } from "./log/text-actions.ts";
import { callPart, type ReplyFacts, resultPart, Transcript, textParts } from "./log/transcript.ts";
import { statedCost, tokensOf } from "./tokens.ts";

/** The Agent Trajectory Interchange Format, which Harbor writes for every agent that it runs. */
export const atif: RecordImporter = {
  telltale: /"ATIF-v/,
  recognizes: ({ schema_version }) => asString(schema_version)?.startsWith("ATIF") ?? false,
  read: (record) => [readTrajectory(record)],
};

function readTrajectory(record: JsonObject): Log {
  const { name, version, model_name } = asObject(record.agent) ?? {};
  const extra = { ...asObject(dig(record.final_metrics, "extra")), ...asObject(record.extra) };
  const about = {
    format: "atif",
    id: asName(record.trajectory_id ?? record.session_id),
    agent: asString(name),
    agentVersion: asString(version),
    model: asString(model_name),
    metadata: scalarsIn(asObject(record.extra) ?? {}),
    scores: asObject(extra.scores ?? extra.rewards) ?? scalarsIn({ reward: extra.reward }),
  };
  const task = listAt(record, "steps").find(({ source }) => source === "user");
  return recordLog(record, about, task?.message ?? null, () => transcriptOf(record));
}

function transcriptOf(trajectory: JsonObject): Transcript {
  const transcript = new Transcript();
  const embedded = new Map(
    objectsIn(trajectory.subagent_trajectories).map((sub) => [sub.trajectory_id, sub]),
  );
  transcript.tools = dig(trajectory.agent, "tool_definitions");

  for (const step of listAt(trajectory, "steps")) {
    const at = timeOf(step.timestamp);
    addStep(transcript, step, asString(dig(trajectory.agent, "model_name")));
    if (step.is_copied_context === true) continue;
    for (const result of objectsIn(dig(step.observation, "results"))) {
      const failed =
        dig(result.extra, "is_error") === true || dig(result.extra, "tool_result_is_error") === true;
      const part = resultPart(asString(result.source_call_id), textIn(result.content), failed);
      const answers = part.id !== null || (step.source === "agent" && transcript.awaitsResult);
      const call = answers ? transcript.result(part, at) : undefined;
      if (!answers && part.response) addLoose(transcript, step, part.response);
      for (const reference of objectsIn(result.subagent_trajectory_ref)) {
        const sub = embedded.get(reference.trajectory_id);
        embedded.delete(reference.trajectory_id);
        if (sub) (call ?? transcript).subAgents.push(delegationTo(sub));
        else transcript.note("a sub-agent in another file", reference, at);
      }
    }
  }
  for (const sub of embedded.values()) transcript.subAgents.push(delegationTo(sub));
  const sequel = asString(trajectory.continued_trajectory_ref);
  if (sequel) transcript.ending = { how: "incomplete", message: `It is continued in ${sequel}.` };
  return transcript;
}

/** What answers a reply that has no calls may be the result of an action that was written in an unknown form. */
function addLoose(transcript: Transcript, step: JsonObject, observation: string): void {
  const at = timeOf(step.timestamp);
  if (step.source === "agent" && transcript.lastReply?.calls.length === 0)
    transcript.unread("a result of no call", observation, at);
  else transcript.note("observation", observation, at);
}

function delegationTo(trajectory: JsonObject): Transcript["subAgents"][number] {
  return {
    name: asString(dig(trajectory.agent, "name")) ?? "sub-agent",
    key: toText(trajectory.trajectory_id ?? ""),
    transcript: transcriptOf(trajectory),
  };
}

function addStep(transcript: Transcript, step: JsonObject, model: string | undefined): void {
  const at = timeOf(step.timestamp);
  const parts = readParts(step.message);
  const text = textOf([{ role: "user", parts }]) ?? "";
  if (step.source === "user") transcript.user(parts, at);
  else if (step.source === "system" && transcript.said.length === 0) transcript.system.push(text);
  else if (step.source === "system") transcript.note("system", text, at);
  else if (step.source !== "agent")
    throw new UserError(
      `the source ${JSON.stringify(toText(step.source ?? ""))} is not system, user or agent`,
    );
  // It was counted in the trajectory that it was copied from.
  else if (step.is_copied_context === true) transcript.note("copied context", step, at);
  else {
    const listed = (step.tool_calls ? listAt(step, "tool_calls") : []).map((call) =>
      callPart(asString(call.tool_call_id), asString(call.function_name), readArguments(call.arguments)),
    );
    const calls = listed.length > 0 ? listed : actionsIn(text);
    const reasoning = textParts(asString(step.reasoning_content), "reasoning");
    transcript.reply([...reasoning, ...parts, ...calls], factsOf(step, model), at);
  }
}

function factsOf(step: JsonObject, model: string | undefined): ReplyFacts {
  const metrics = asObject(step.metrics) ?? {};
  const tokens = tokensOf(metrics);
  return {
    model: asString(step.model_name) ?? model,
    costUsd: statedCost(metrics.cost_usd),
    tokens: tokens && {
      ...tokens,
      cacheRead: asCount(metrics.cached_tokens),
      cacheWrite: asCount(dig(metrics.extra, "cache_creation_input_tokens")),
    },
  };
}
