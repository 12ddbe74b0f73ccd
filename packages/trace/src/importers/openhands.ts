import { asCount, asName } from "../dialects/facts.ts";
import { asArray, asObject, asString, dig, isObject, type Json, type JsonObject, toText } from "../json.ts";
import { digestOf, listAt, numberIn, objectsIn, scalarsIn, timeOf } from "./fields.ts";
import type { Log, RecordImporter, Session, SessionImporter } from "./importer.ts";
import { sessionLog } from "./log/logs.ts";
import { factsOfResponse, readMessage } from "./log/messages.ts";
import { callPart, type Ending, resultPart, Transcript, textParts } from "./log/transcript.ts";
import { addSdkEvent, isSdkEvent } from "./openhands-sdk.ts";
import { addTokens, sumOf, type Tokens } from "./tokens.ts";

function isEvent(event: JsonObject): boolean {
  const isAction = typeof event.action === "string" && isObject(event.args);
  const isObservation = typeof event.observation === "string" && isObject(event.extras);
  return isAction || isObservation || isSdkEvent(event);
}

/** OpenHands' events, in the older form or the SDK's: as a list, or as a folder with a file for each. */
export const openHands: SessionImporter = {
  telltale: /"(?:tool_call_metadata|llm_message|agent_state_changed)"/,
  recognizes: isEvent,
  groupOf: (path) =>
    /^(.*)(?:events[/\\]\d+|event[-_]\d+[-_][\w-]+)\.json$/s.exec(path)?.[1]?.concat("events"),
  open(): Session {
    const events: JsonObject[] = [];
    return { add: (event) => void events.push(event), end: (damage) => readEvents(events, {}, damage) };
  },
};

const LISTS = ["history", "trajectory", "events", "items"];

/** The same events inside a record, such as a line of an evaluation's `output.jsonl`. */
export const openHandsRecord: RecordImporter = {
  telltale: openHands.telltale,
  recognizes: (record) => listIn(record) !== undefined,
  read: (record) =>
    readEvents(listAt({ events: eventsAt(record, listIn(record) ?? "") }, "events"), record, []),
};

function listIn(record: JsonObject): string | undefined {
  return LISTS.find((key) => objectsIn(eventsAt(record, key)).some(isEvent));
}

/** Early evaluations paired each action with its observation. */
function eventsAt(record: JsonObject, key: string): Json[] {
  return asArray(record[key])?.flat() ?? [];
}

function readEvents(events: JsonObject[], record: JsonObject, damage: readonly string[]): Log[] {
  const reader = new EventReader();
  // The files of a folder are named 1, 10, 2.
  if (events.every(({ id }) => typeof id === "number")) events.sort((a, b) => Number(a.id) - Number(b.id));
  for (const event of events) reader.add(event);
  const { transcript } = reader;
  if (asString(record.error)) transcript.ending = endingOfError(toText(record.error ?? ""));
  const { resolved } = asObject(record.report ?? dig(record.test_result, "report")) ?? {};
  const about = {
    format: "openhands",
    id: asName(record.instance_id) ?? digestOf(events[0]?.id ?? null, events[0]?.timestamp ?? null),
    agent: "openhands",
    model: asString(dig(record.metadata, "llm_config", "model")),
    metadata: scalarsIn({ instance_id: record.instance_id }),
    scores: scalarsIn({ resolved }),
  };
  return sessionLog(about, transcript, { damage });
}

function endingOfError(message: string): Ending {
  return { how: /reached maximum|MaxIterations/i.test(message) ? "limit" : "error", message };
}

/** Events that only steer the controller, or tell the screen of it. */
const PLUMBING = /^(?:null|change_agent_state|start|pause|resume|stop|recall|condensation_request)$/;

class EventReader {
  readonly transcript = new Transcript();
  /** An observation names the event of its action, which stands for a call. */
  readonly #callOfEvent = new Map<Json | undefined, string>();
  #tokensSoFar: Tokens | undefined;
  #state: Json | undefined;

  add(event: JsonObject): void {
    const at = timeOf(event.timestamp);
    const kind = toText(event.action ?? event.observation ?? "");
    if (typeof event.kind === "string") addSdkEvent(this.transcript, event, this.#callOfEvent, endingOfError);
    else if (PLUMBING.test(kind)) return;
    else if (kind === "agent_state_changed") this.#changeState(asObject(event.extras) ?? {});
    else if (isObject(event.args)) this.#addAction(kind, event, event.args, at);
    else if (event.observation) this.#addObservation(kind, event, at);
    else this.transcript.unread(kind || "an event of no kind", event, at);
  }

  #addAction(kind: string, event: JsonObject, args: JsonObject, at: bigint): void {
    const { transcript } = this;
    const content = asString(args.content ?? event.message);
    if (kind === "system") {
      if (content) transcript.system.push(content);
      transcript.tools = args.tools;
    } else if (kind === "message" && event.source === "user") transcript.user(content ?? "", at);
    else if (kind === "condensation" || event.source === "user" || event.source === "environment")
      transcript.note(kind, args, at);
    else this.#addReply(kind, event, args, at);
  }

  #addReply(kind: string, event: JsonObject, { thought, ...args }: JsonObject, at: bigint): void {
    const { transcript } = this;
    const { tool_call_id, model_response } = asObject(event.tool_call_metadata) ?? {};
    const callId = asString(tool_call_id) ?? `event-${toText(event.id ?? "")}`;
    this.#callOfEvent.set(event.id, callId);
    // Each call of a reply is an action, and each action holds the whole reply.
    if (tool_call_id && transcript.lastReply?.calls.some(({ part, result }) => part.id === callId && !result))
      return;
    const message = asObject(dig(model_response, "choices", 0, "message"));
    const parts = message
      ? readMessage({ ...message, role: "assistant" }).parts
      : kind === "message"
        ? textParts(asString(args.content))
        : [...textParts(asString(thought)), callPart(callId, kind, args)];
    const facts = factsOfResponse(model_response);
    facts.model ??= transcript.lastReply?.model;
    facts.tokens ??= this.#tokensSince(dig(event.llm_metrics, "accumulated_token_usage"));
    if (facts.tokens) this.#tokensSoFar = addTokens(facts.tokens, this.#tokensSoFar);
    transcript.reply(parts, facts, at);
  }

  /** A plain message has no response with it, but it may have the running total. */
  #tokensSince(total: Json | undefined): Tokens | undefined {
    if (!isObject(total)) return undefined;
    const all = {
      input: sumOf(total.prompt_tokens),
      output: sumOf(total.completion_tokens),
      cacheRead: asCount(total.cache_read_tokens),
      cacheWrite: asCount(total.cache_write_tokens),
    };
    const rest = addTokens({ ...all, reasoning: this.#tokensSoFar?.reasoning }, this.#tokensSoFar, -1);
    return Object.values(rest).every((count) => count >= 0) ? rest : undefined;
  }

  #addObservation(kind: string, event: JsonObject, at: bigint): void {
    const { transcript } = this;
    const id = asString(dig(event.tool_call_metadata, "tool_call_id")) ?? this.#callOfEvent.get(event.cause);
    const { formatted_output_and_error, metadata, exit_code, error } = asObject(event.extras) ?? {};
    const text = asString(formatted_output_and_error) ?? toText(event.content ?? "");
    // A command that is still running has the code -1.
    const exitCode = numberIn(dig(metadata, "exit_code") ?? exit_code);
    const failed = kind === "error" || kind === "user_rejected" || exitCode > 0 || error === true;
    const answers = id === undefined ? event.cause === undefined && transcript.awaitsResult : true;
    if (answers) transcript.result(resultPart(id, text, failed), at);
    else transcript.note(kind, text, at);
  }

  #changeState({ agent_state: state, reason }: JsonObject): void {
    const { transcript } = this;
    if (state === "finished") transcript.ending = { how: "finished" };
    else if (state === "error") transcript.ending = endingOfError(asString(reason) ?? "");
    else if (state === "rejected")
      transcript.ending = { how: "gave-up", message: "The agent refused the task." };
    // Closing a conversation stops it too, however it had ended.
    else if ((state === "stopped" || state === "paused") && this.#state === "running")
      transcript.ending = { how: "aborted", message: `The agent was ${state}.` };
    this.#state = state;
  }
}
