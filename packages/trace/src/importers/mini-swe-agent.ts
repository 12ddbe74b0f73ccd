import { asName } from "../dialects/facts.ts";
import { asObject, asString, dig, type Json, type JsonObject } from "../json.ts";
import { type Part, textOf } from "../message.ts";
import { textIn } from "../messages/parts.ts";
import { openingOf } from "./chat-log.ts";
import { listAt, matches, numberIn, objectsIn, scalarsIn, timeOf } from "./fields.ts";
import type { Log, RecordImporter } from "./importer.ts";
import { recordLog } from "./log/logs.ts";
import { addMessage, factsOfResponse, readMessage } from "./log/messages.ts";
import { callPart, type Ending, resultPart, Transcript } from "./log/transcript.ts";
import { statedCost } from "./tokens.ts";

/** A `.traj.json` file. It looks like a chat log, but commands and their results may be written as text. */
export const miniSweAgent: RecordImporter = {
  telltale: /"mini_version"|"model_stats"/,
  recognizes: ({ messages, trajectory_format, info }) =>
    messages !== undefined &&
    (asString(trajectory_format)?.startsWith("mini-swe-agent") || dig(info, "model_stats") !== undefined),
  read: (record) => [readMiniTrajectory(record)],
};

/** It also saves bare lists of messages, which only the form of a command's result gives away. */
export function isMiniTrajectory(messages: readonly JsonObject[]): boolean {
  return messages.some(({ role, content }) => role === "user" && RETURN_CODE.test(textIn(content)));
}

const RETURN_CODE = /^<returncode>(-?\d+)/;

export function readMiniTrajectory(record: JsonObject): Log {
  const messages = listAt(record, "messages");
  const { exit_status, submission, mini_version, config } = asObject(record.info) ?? {};
  const about = {
    format: "mini-swe-agent",
    id: asName(record.instance_id),
    agent: "mini-swe-agent",
    agentVersion: asString(mini_version),
    model: asString(dig(config, "model", "model_name")),
    metadata: scalarsIn({ instance_id: record.instance_id }),
  };
  return recordLog(record, about, openingOf(messages), () => {
    const transcript = new Transcript();
    for (const message of messages) addEntry(transcript, message);
    transcript.ending = endingOf(asString(exit_status), submission);
    return transcript;
  });
}

function addEntry(transcript: Transcript, message: JsonObject): void {
  const extra = asObject(message.extra) ?? {};
  const at = timeOf(extra.timestamp ?? message.timestamp);
  const text = textIn(message.content ?? message.output);
  if (message.role === "assistant" || message.object === "response") {
    const said = message.object === "response" ? objectsIn(message.output) : [message];
    addReply(transcript, said, extra.response ?? message, extra, at);
  } else if (message.role === "exit") {
    if (transcript.awaitsResult && extra.exit_status === "Submitted")
      transcript.result(resultPart(undefined, text), at);
  } else if (extra.interrupt_type === "FormatError" && asObject(extra.response)) {
    // The reply that could not be used is left out of the messages, and kept here.
    const said = [
      dig(extra.response, "choices", 0, "message") ?? null,
      dig(extra.response, "output") ?? null,
    ];
    addReply(transcript, objectsIn(said.flat()), extra.response, { ...extra, actions: [] }, at);
    if (!transcript.awaitsResult) transcript.note("feedback", text, at);
    while (transcript.awaitsResult) transcript.result(resultPart(undefined, text, true), at);
  } else if (!transcript.lastReply || matches(/^User(?:NewTask|Interruption)$/, extra.interrupt_type))
    addMessage(transcript, message, {}, at);
  else if (transcript.awaitsResult) {
    const exitCode = extra.returncode ?? RETURN_CODE.exec(text)?.[1] ?? 0;
    const id = asString(message.tool_call_id ?? message.call_id);
    transcript.result(resultPart(id, text, numberIn(exitCode) !== 0), at);
  } else if (message.role !== "user" || text.startsWith("The user added a new task"))
    addMessage(transcript, message, {}, at);
  else if (text) transcript.note("feedback", text, at);
}

function addReply(
  transcript: Transcript,
  said: JsonObject[],
  response: Json | undefined,
  extra: JsonObject,
  at: bigint,
): void {
  const parts = said.flatMap((item) => readMessage(item).parts);
  const calls = parts.some(({ type }) => type === "tool_call") ? [] : commandsIn(parts, extra);
  const costUsd = statedCost(extra.cost ?? dig(response, "usage", "cost"));
  transcript.reply([...parts, ...calls], { ...factsOfResponse(response), costUsd }, at);
}

/** Version 2 lists what it ran. Version 1 ran a reply's bash block, if it had exactly one. */
function commandsIn(parts: Part[], { actions }: JsonObject): Part[] {
  const blocks = (textOf([{ role: "assistant", parts }]) ?? "")
    .split(/```(?:bash|mswea_bash_command)[^\S\n]*\n/)
    .slice(1);
  const written = blocks.filter((block) => block.includes("\n```")).map((block) => block.split("\n```")[0]);
  const commands = actions ? objectsIn(actions).map(({ command }) => command) : written;
  if (!actions && written.length !== 1) return [];
  return commands.map((command) => callPart(undefined, "bash", { command: textIn(command).trim() }));
}

/** The status is the name of the exception that ended the loop, and empty while it goes on. */
function endingOf(status: string | undefined, submission: Json | undefined): Ending | undefined {
  if (status === undefined) return undefined;
  if (status === "Submitted") return { how: "finished" };
  const message = `mini-swe-agent ended with ${status}. ${textIn(submission).slice(0, 300)}`.trim();
  if (/Exceeded(?:Error)?$/.test(status)) return { how: "limit", message };
  return { how: status.includes("Interrupt") ? "aborted" : "error", message };
}
