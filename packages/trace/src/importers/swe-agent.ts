import { asObject, asString, dig, type JsonObject, toText, unwrapJson } from "../json.ts";
import type { Part } from "../message.ts";
import { textIn } from "../messages/parts.ts";
import { listAt, objectsIn, scalarsIn } from "./fields.ts";
import type { Log, RecordImporter } from "./importer.ts";
import { recordLog } from "./log/logs.ts";
import { addMessage, readMessage } from "./log/messages.ts";
import { callPart, type Ending, resultPart, Transcript, textParts } from "./log/transcript.ts";

/** A `.traj` file. One that was retried and has no chosen attempt gives a run for each. */
export const sweAgent: RecordImporter = {
  telltale: /"trajectory"\s*:|"message_type"/,
  recognizes: (record) => attemptsIn(record).length > 0,
  read: (record) => attemptsIn(record).map(readAttempt),
};

function attemptsIn(record: JsonObject): JsonObject[] {
  const isAttempt = ({ history, trajectory }: JsonObject): boolean =>
    objectsIn(history).some((entry) => "role" in entry && (trajectory || "agent" in entry));
  return isAttempt(record) ? [record] : objectsIn(record.attempts).filter(isAttempt);
}

function readAttempt(record: JsonObject): Log {
  const history = listAt(record, "history").filter((entry) => entry.is_demo !== true);
  const config = unwrapJson(record.replay_config);
  const { exit_status, swe_agent_version } = asObject(record.info) ?? {};
  const id = asString(dig(config, "problem_statement", "id"));
  const about = {
    format: "swe-agent",
    id,
    agent: "swe-agent",
    agentVersion: asString(swe_agent_version),
    model: asString(dig(config, "agent", "model", "name")),
    metadata: scalarsIn({ instance_id: id }),
  };
  return recordLog(record, about, null, () => {
    const transcript = new Transcript();
    for (const entry of history) addEntry(transcript, entry);
    // The history stops before what the last action gave.
    const last = objectsIn(record.trajectory).at(-1);
    if (transcript.awaitsResult && last?.observation && last.action === history.at(-1)?.action)
      transcript.result(resultPart(undefined, toText(last.observation)));
    transcript.ending = endingOf(asString(exit_status));
    return transcript;
  });
}

function addEntry(transcript: Transcript, entry: JsonObject): void {
  const action = asString(entry.action)?.trim();
  if (entry.role === "assistant" && action && objectsIn(entry.tool_calls).length === 0) {
    const thought = asString(entry.thought);
    const said = thought ? textParts(thought) : readMessage(entry).parts;
    transcript.reply([...said, callOf(action)]);
  } else if (entry.role === "tool" || (entry.role === "user" && transcript.awaitsResult))
    transcript.result(resultPart(asString(dig(entry.tool_call_ids, 0)), textIn(entry.content)));
  else if (entry.role === "user" && transcript.lastReply) transcript.note("feedback", entry.content ?? "");
  else addMessage(transcript, entry);
}

const OWN_COMMAND =
  /^(submit|open|goto|scroll_up|scroll_down|create|edit|insert|search_dir|search_file|find_file|str_replace_editor)(?:\s+|$)/;

/** An action written as text is one of SWE-agent's commands, or else one for the shell. */
function callOf(action: string): Part {
  const [start, name] = OWN_COMMAND.exec(action) ?? [];
  if (start === undefined) return callPart(undefined, "bash", { command: action });
  return callPart(undefined, name, start === action ? {} : { input: action.slice(start.length) });
}

/** A status such as "submitted (exit_cost)" means that its work so far was handed in for it. */
function endingOf(status: string | undefined): Ending | undefined {
  if (status === undefined) return undefined;
  if (status === "submitted") return { how: "finished" };
  const message = `SWE-agent ended with "${status}".`;
  if (/exit_(?:cost|context|total_execution_time)/.test(status)) return { how: "limit", message };
  return { how: /exit_(?:forfeit|command)\b/.test(status) ? "gave-up" : "error", message };
}
