import { asObject, asString, dig, type Json, type JsonObject, toText } from "../json.ts";
import { readArguments, readParts, textIn } from "../messages/parts.ts";
import { matches, numberIn, objectsIn, timeOf } from "./fields.ts";
import { addMessage } from "./log/messages.ts";
import {
  callPart,
  type Ending,
  type Reply,
  resultPart,
  type Transcript,
  textParts,
} from "./log/transcript.ts";

export function isSdkEvent({ kind, timestamp }: JsonObject): boolean {
  return (
    timestamp !== undefined &&
    matches(/^(?:(?:Message|Action|Observation|SystemPrompt|AgentError)Event|UserRejectObservation)$/, kind)
  );
}

/** Events that repeat others, or only steer the conversation. */
const PLUMBING = /^(?:CondensationRequest|(?:LLMCompletionLog|StreamingDelta|Token|HookExecution)Event)$/;

/** The calls of one reply are an event each, and share the id of its response. */
const responseIds = new WeakMap<Reply, Json>();

/** Adds an event of the OpenHands SDK. `callOfEvent` holds the id of the call that each action stands for. */
export function addSdkEvent(
  transcript: Transcript,
  event: JsonObject,
  callOfEvent: Map<Json | undefined, string>,
  endingOfError: (message: string) => Ending,
): void {
  const at = timeOf(event.timestamp);
  const kind = toText(event.kind ?? "");
  const message = asObject(event.llm_message);
  const answer = (output: Json | undefined, failed: boolean): void => {
    const id = callOfEvent.get(event.action_id) ?? asString(event.tool_call_id);
    transcript.result(resultPart(id, textIn(output), failed), at);
  };

  if (kind === "MessageEvent" && message) addMessage(transcript, message, {}, at);
  else if (kind === "ActionEvent") callOfEvent.set(event.id, addAction(transcript, event, at));
  else if (kind === "ObservationEvent") {
    const { content, output, is_error, exit_code } = asObject(event.observation) ?? {};
    answer(content ?? output ?? event.observation, is_error === true || numberIn(exit_code) > 0);
  } else if (kind === "UserRejectObservation") answer(event.rejection_reason, true);
  else if (kind === "AgentErrorEvent") answer(event.error, true);
  else if (kind === "SystemPromptEvent") {
    transcript.system.push(
      textIn([event.system_prompt, event.dynamic_context].flatMap((text) => text ?? [])),
    );
    // Later releases write a tool's class in place of its name and schema.
    const tools = objectsIn(event.tools);
    if (tools.length > 0 && tools.every((tool) => dig(tool.function, "name"))) transcript.tools = tools;
  } else if (kind === "ConversationErrorEvent")
    transcript.ending = endingOfError([event.code, event.detail].filter(asString).join(": "));
  else if (kind === "PauseEvent" || kind === "InterruptEvent")
    transcript.ending ??= { how: "aborted", message: "The user stopped the agent." };
  else if (kind === "ConversationStateUpdateEvent") {
    const status = event.key === "execution_status" ? event.value : dig(event.value, "execution_status");
    if (status === "finished") transcript.ending = { how: "finished" };
    else if (status === "error") transcript.ending ??= { how: "error", message: "" };
    else if (status === "stuck") transcript.ending = { how: "guard", message: "OpenHands found it stuck." };
  } else if (/^Condensation(?:SummaryEvent)?$/.test(kind))
    transcript.note("compaction", event.summary ?? "", at);
  else if (!PLUMBING.test(kind)) transcript.unread(kind, event, at);
}

/** Gives the id of its call. */
function addAction(transcript: Transcript, event: JsonObject, at: bigint): string {
  const id = asString(event.tool_call_id) ?? toText(event.id ?? "");
  const { kind: _, ...action } = asObject(event.action) ?? {};
  const written = dig(event.tool_call, "arguments") ?? dig(event.tool_call, "function", "arguments");
  const open = transcript.openReply;
  const continues = open && event.llm_response_id && responseIds.get(open) === event.llm_response_id;
  const parts = [
    ...textParts(asString(event.reasoning_content), "reasoning"),
    ...readParts(event.thought),
    callPart(id, asString(event.tool_name), readArguments(written ?? action)),
  ];
  const reply = continues ? open : transcript.reply([], {}, at);
  transcript.extend(reply, parts, at);
  responseIds.set(reply, event.llm_response_id ?? null);
  return id;
}
