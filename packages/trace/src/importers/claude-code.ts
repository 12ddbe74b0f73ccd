import { asObject, asString, dig, isObject, type JsonObject, toText } from "../json.ts";
import { partsOf, textOf } from "../message.ts";
import { textIn } from "../messages/parts.ts";
import { scalarsIn, timeOf } from "./fields.ts";
import type { Log, Session, SessionImporter } from "./importer.ts";
import { sessionLog } from "./log/logs.ts";
import { readMessage } from "./log/messages.ts";
import { type Call, type Ending, type Reply, Transcript } from "./log/transcript.ts";
import { addTokens, sumOf, tokensOf } from "./tokens.ts";

/** A session under `~/.claude/projects`, or what `claude -p --output-format stream-json` prints. */
export const claudeCode: SessionImporter = {
  telltale: /"(?:parentUuid|parent_tool_use_id)"/,
  recognizes: (line) =>
    typeof line.type === "string" &&
    ("parentUuid" in line ||
      "leafUuid" in line ||
      // A resumed session may start with hundreds of these.
      line.type === "file-history-snapshot" ||
      ("session_id" in line && "uuid" in line) ||
      ("sessionId" in line && isObject(line.message))),
  groupOf: (path) => /^(.*?)(?:[/\\]subagents[/\\].*agent-[^/\\]*)?\.jsonl$/s.exec(path)?.[1],
  ignores: /[/\\]tool-results[/\\]/,
  open: () => new ClaudeSession(),
};

/** What Claude Code puts in a user's message, which the user did not write. */
const INSERTED = /^\s*<(system-reminder|ide_\w+|local-command-\w+|bash-\w+|task-notification)[\s>]/;
const INTERRUPTED = /^\[(?:Request interrupted|This turn ended before it finished)/;

class ClaudeSession implements Session {
  readonly #main = new Thread();
  /** By `agentId` or, where lines have none, by the call or the line that started it. */
  readonly #subAgents = new Map<string, Thread>();
  readonly #threadOfLine = new Map<string, Thread>();
  /** The id of the call that started each sub-agent, where a line says. */
  readonly #startedBy = new Map<string, string>();
  #id: string | undefined;
  #first: JsonObject | undefined;
  #totals: JsonObject = {};

  claims({ type, sessionId }: JsonObject): boolean {
    return typeof type === "string" && sessionId !== undefined && sessionId === this.#id;
  }

  /** A resumed session goes on under a new id, but its lines follow on from the old ones. */
  endsBefore(line: JsonObject): boolean {
    const id = asString(line.sessionId ?? line.session_id);
    const starts =
      line.parentUuid === null ? !line.isSidechain && !line.logicalParentUuid : line.subtype === "init";
    return starts && this.#id !== undefined && id !== undefined && id !== this.#id;
  }

  add(line: JsonObject): void {
    const uuid = asString(line.uuid);
    // Compaction and resuming write some lines again.
    if (uuid && this.#threadOfLine.has(uuid)) return;
    const thread = this.#threadFor(line);
    if (uuid) this.#threadOfLine.set(uuid, thread);
    if (isObject(line.message) || line.subtype === "init") {
      this.#first ??= line;
      if (thread === this.#main || !this.#id)
        this.#id = asString(line.sessionId ?? line.session_id) ?? this.#id;
    }
    const agentId = asString(dig(line.toolUseResult, "agentId") ?? dig(line.data, "agentId"));
    const callId = asString(line.parentToolUseID ?? dig(line.message, "content", 0, "tool_use_id"));
    if (agentId && callId && !this.#startedBy.has(agentId)) this.#startedBy.set(agentId, callId);
    thread.add(line);
    if (line.type === "result") this.#totals = asObject(line.modelUsage) ?? this.#totals;
  }

  end(damage: readonly string[]): Log[] {
    const subAgents = [...this.#subAgents].filter(([, { transcript }]) => transcript.said.length > 0);
    const threads = [this.#main, ...this.#subAgents.values()];
    settleOutput(
      threads.flatMap((thread) => thread.replies()),
      this.#totals,
    );
    // A sub-agent's file, read without its session's, is a run of its own.
    const [key, top] = (this.#main.transcript.said.length === 0 && subAgents.shift()) || [null, this.#main];
    const calls = [top, ...subAgents.map(([, thread]) => thread)].flatMap((thread) => thread.calls());
    const free = new Set(calls.filter(({ part }) => asString(dig(part.arguments, "prompt"))));
    const byId = new Map(calls.map((call) => [call.part.id, call]));
    const placed = new Set(top.calls());
    for (const [key, thread] of subAgents.sort(([, a], [, b]) => Number(a.startedAt - b.startedAt))) {
      const { transcript, prompt } = thread;
      const named = byId.get(this.#startedBy.get(key) ?? key);
      const found = named ?? [...free].find(({ part }) => dig(part.arguments, "prompt") === prompt);
      // Only under an agent that has its place, so that none can be put inside itself.
      const call = found && placed.has(found) ? found : undefined;
      if (call) free.delete(call);
      const name = asString(dig(call?.part.arguments, "subagent_type")) ?? "sub-agent";
      (call ?? top.transcript).subAgents.push({ name, key, transcript });
      for (const own of thread.calls()) placed.add(own);
    }
    const { cwd, gitBranch, version, claude_code_version } = this.#first ?? {};
    const about = {
      format: "claude-code",
      id: key === null ? this.#id : `${this.#id}/${key}`,
      agent: key === null ? "claude-code" : "claude-code sub-agent",
      agentVersion: asString(version ?? claude_code_version),
      conversationId: this.#id,
      metadata: scalarsIn({ cwd, gitBranch }),
    };
    return sessionLog(about, top.transcript, { damage });
  }

  #threadFor(line: JsonObject): Thread {
    const key = asString(line.parent_tool_use_id ?? (line.isSidechain === false ? null : line.agentId));
    if (!key && line.isSidechain !== true) return this.#main;
    const parent = key ? undefined : this.#threadOfLine.get(asString(line.parentUuid) ?? "");
    if (parent && parent !== this.#main) return parent;
    const name = key ?? asString(line.uuid) ?? "";
    const thread = this.#subAgents.get(name) ?? new Thread();
    this.#subAgents.set(name, thread);
    return thread;
  }
}

/** The lines of one agent. */
class Thread {
  readonly transcript = new Transcript();
  prompt: string | undefined;
  startedAt = 0n;
  /** A reply has a line for each of its blocks, and they share its id. */
  readonly #replies = new Map<string, Reply>();
  /** A slash command is a turn only if the model answers it. */
  #command: { text: string; at: bigint } | undefined;

  replies(): Reply[] {
    return this.transcript.turns.filter((turn) => turn.type === "reply");
  }

  calls(): Call[] {
    return this.replies().flatMap(({ calls }) => calls);
  }

  add(line: JsonObject): void {
    const { transcript } = this;
    const at = timeOf(line.timestamp);
    const message = asObject(line.message);
    const attachment = asObject(line.attachment);
    this.startedAt ||= at;
    if (message && line.type === "assistant") this.#addReply(line, message, at);
    else if (message && line.type === "user") this.#addUser(line, message, at);
    else if (attachment?.type === "queued_command")
      this.#addUser(attachment, { role: "user", content: attachment.prompt ?? null }, at);
    else if (line.type === "result") transcript.ending = endingOf(line);
    else if (line.subtype === "compact_boundary")
      transcript.note("compaction", line.compactMetadata ?? {}, at);
    else if (line.type === "api-request-shape" && transcript.system.length === 0)
      transcript.system.push(textIn(dig(line.shape, "system")));
    else if (!isBookkeeping(line)) transcript.unread(asString(line.type) ?? "a line with no type", line, at);
  }

  #addReply(line: JsonObject, message: JsonObject, at: bigint): void {
    const { transcript } = this;
    const { parts } = readMessage({ role: "assistant", ...message });
    if (this.#command) transcript.user(this.#command.text, this.#command.at);
    this.#command = undefined;
    // Claude Code writes these itself, as when the API fails.
    if (message.model === "<synthetic>" || line.isApiErrorMessage === true) {
      const text = textOf([{ role: "assistant", parts }]) ?? "";
      transcript.note("notice", text, at);
      if (line.isApiErrorMessage === true || line.error) transcript.ending = { how: "error", message: text };
      return;
    }
    const id = asString(message.id);
    const reply = this.#replies.get(id ?? "") ?? transcript.reply([], { model: asString(message.model) }, at);
    if (id) this.#replies.set(id, reply);
    transcript.extend(reply, parts, at);
    // Each line repeats the usage so far.
    const tokens = tokensOf(message.usage);
    if (tokens && !(tokens.output < (reply.tokens?.output ?? 0))) reply.tokens = tokens;
    reply.stopReason = asString(message.stop_reason) ?? reply.stopReason;
  }

  #addUser(line: JsonObject, message: JsonObject, at: bigint): void {
    const { transcript } = this;
    const read = readMessage({ role: "user", ...message });
    for (const result of partsOf([read], "tool_call_response")) transcript.result(result, at);
    const typed = read.parts.filter((part) => {
      if (part.type !== "text") return true;
      const inserted = INSERTED.exec(part.content)?.[1];
      if (inserted === "local-command-stdout") this.#command = undefined;
      if (inserted) transcript.note(inserted, part.content, at);
      else if (INTERRUPTED.test(part.content))
        transcript.ending = { how: "aborted", message: "The session was interrupted." };
      else return true;
      return false;
    });
    const text = textOf([{ role: "user", parts: typed }]) ?? "";
    const command = commandIn(text);
    if (!text) transcript.user(typed, at);
    else if (command) this.#command = { text: command, at };
    // A session that goes on from another has only the summary to say what was asked.
    else if (line.isCompactSummary === true && transcript.said.length > 0)
      transcript.note("summary", text, at);
    else if (line.isMeta === true && this.#command) this.#command.text += `\n\n${text}`;
    else if (line.isMeta === true) transcript.note("context", text, at);
    else {
      this.#command = undefined;
      this.prompt ??= text;
      transcript.user(typed, at);
    }
  }
}

/** Each release has new kinds of line. Only a message with a `uuid` is part of the conversation. */
function isBookkeeping({ type, message, uuid }: JsonObject): boolean {
  return typeof type === "string" && type !== "user" && type !== "assistant" && !(isObject(message) && uuid);
}

/**
 * `claude -p` prints a reply before its output has been counted, and each model's totals at the end. Where those
 * are for just these replies, which their input shows, the last reply is given the output that is missing.
 */
function settleOutput(replies: readonly Reply[], totals: JsonObject): void {
  for (const [model, total] of Object.entries(totals)) {
    const { inputTokens, cacheReadInputTokens, cacheCreationInputTokens, outputTokens } =
      asObject(total) ?? {};
    const counts = replies.flatMap((reply) => (reply.model === model && reply.tokens) || []);
    const counted = counts.reduce((sum, tokens) => addTokens(sum, tokens), { input: 0, output: 0 });
    const last = counts.at(-1);
    if (last && counted.input === sumOf(inputTokens, cacheReadInputTokens, cacheCreationInputTokens))
      last.output += Math.max(0, sumOf(outputTokens) - counted.output);
  }
}

/** A slash command as it was typed. */
function commandIn(text: string): string | undefined {
  if (!/^\s*<command-(?:name|message)>/.test(text)) return undefined;
  const inside = (tag: string): string => text.split(`<${tag}>`)[1]?.split(`</${tag}>`)[0] ?? "";
  return `${inside("command-name")} ${inside("command-args")}`.trim();
}

/** From the last line that `claude -p` prints. */
function endingOf({ subtype, is_error, result, errors }: JsonObject): Ending {
  const message = toText(dig(errors, 0) ?? result ?? subtype ?? "");
  if (asString(subtype)?.startsWith("error_max_")) return { how: "limit", message };
  return is_error === true || subtype !== "success" ? { how: "error", message } : { how: "finished" };
}
