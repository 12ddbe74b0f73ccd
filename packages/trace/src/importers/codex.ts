import { asObject, asString, dig, isObject, type JsonObject, toText, unwrapJson } from "../json.ts";
import type { Part } from "../message.ts";
import { textIn } from "../messages/parts.ts";
import { matches, numberIn, scalarsIn, timeOf } from "./fields.ts";
import type { Log, Session, SessionImporter } from "./importer.ts";
import { sessionLog } from "./log/logs.ts";
import { addMessage, readMessage } from "./log/messages.ts";
import { resultPart, Transcript, textParts } from "./log/transcript.ts";
import { addTokens, type Tokens, tokensOf } from "./tokens.ts";

/** A rollout under `~/.codex/sessions`. */
export const codex: SessionImporter = {
  telltale: /"(?:session_meta|response_item)"/,
  recognizes: (line) =>
    (isObject(line.payload) &&
      matches(/^(?:session_meta|response_item|event_msg|turn_context)$/, line.type)) ||
    isEarlyHeader(line),
  open: () => new Rollout(),
};

/** The first rollouts had this line, and then bare items. */
function isEarlyHeader(line: JsonObject): boolean {
  const keys = Object.keys(line).filter((key) => key !== "git");
  return keys.sort().join() === "id,instructions,timestamp";
}

/** What Codex sends as a user's message, which the user did not write. */
const CONTEXT = /^\s*(?:# AGENTS\.md instructions|<(?:\w+_(?:context|instructions|plugins)|skill)[\s>])/;
const NOTICE = /^\s*<(turn_aborted|user_shell_command|subagent_notification|hook_prompt|user_action)[\s>]/;
/** Lines that hold settings, or repeat what the items and the events say. */
const BOOKKEEPING = /^(?:world_state|token_usage_record|dynamic_tools_updated|security_risk_score)$/;
const AFTER_IDE_CONTEXT = "## My request for Codex:";
const EXIT_CODE = /^(?:Exit code:|Process exited with code) (-?\d+)$/m;

class Rollout implements Session {
  readonly #transcript = new Transcript();
  readonly #context = new Set<string>();
  #meta: JsonObject | undefined;
  #model: string | undefined;
  #lastTotal = "";
  /** Some releases write a call's usage before its items. */
  #earlyTokens: Tokens | undefined;

  /** A fork repeats the header of the session that it was forked from. */
  endsBefore({ type, payload }: JsonObject): boolean {
    const isOurs = [this.#meta?.id, this.#meta?.forked_from_id].includes(dig(payload, "id"));
    return type === "session_meta" && !isOurs && this.#transcript.said.length > 0;
  }

  add(line: JsonObject): void {
    const at = timeOf(line.timestamp);
    const payload = asObject(line.payload);
    const { type, ordinal } = line;
    // A sub-agent's rollout starts with a copy of its parent's.
    const ownFrom = this.#meta?.subagent_history_start_ordinal;
    if (typeof ordinal === "number" && typeof ownFrom === "number" && ordinal < ownFrom) return;
    if (type === "session_meta" || isEarlyHeader(line)) this.#meta ??= payload ?? line;
    else if (!payload && !line.record_type) this.#addItem(line, at);
    else if (!payload) return;
    else if (type === "response_item") this.#addItem(payload, at);
    else if (type === "event_msg") this.#addEvent(payload, at);
    else if (type === "turn_context") this.#model = asString(payload.model) ?? this.#model;
    else if (type === "compacted") {
      this.#settleTokens();
      this.#transcript.note("compaction", payload.message ?? "", at);
    } else if (!matches(BOOKKEEPING, type)) this.#transcript.unread(toText(type ?? ""), payload, at);
  }

  end(damage: readonly string[]): Log[] {
    this.#settleTokens();
    const { id, cli_version, cwd, git, model_provider, base_instructions, instructions } = this.#meta ?? {};
    const prompt = asString(dig(base_instructions, "text") ?? instructions);
    if (prompt) this.#transcript.system.unshift(prompt);
    this.#transcript.system.push(...this.#context);
    const about = {
      format: "codex",
      id: asString(id),
      agent: "codex",
      agentVersion: asString(cli_version),
      provider: asString(model_provider),
      conversationId: asString(this.#meta?.session_id ?? id),
      metadata: scalarsIn({ cwd, gitBranch: dig(git, "branch") }),
    };
    return sessionLog(about, this.#transcript, { damage });
  }

  #addItem(item: JsonObject, at: bigint): void {
    const transcript = this.#transcript;
    const type = asString(item.type) ?? "";
    if (matches(/^user$/i, item.role)) this.#addUser(item, at);
    else if (/^(?:function|custom_tool)_call_output$/.test(type)) this.#addResult(item, at);
    else if (/compaction|^ghost_snapshot$/.test(type)) return;
    else if (!type) transcript.unread("an item with no type", item, at);
    else {
      const before = transcript.lastReply;
      addMessage(transcript, item, { model: this.#model, tokens: this.#earlyTokens }, at);
      if (transcript.lastReply !== before) this.#earlyTokens = undefined;
    }
  }

  #addUser(item: JsonObject, at: bigint): void {
    const transcript = this.#transcript;
    const typed = readMessage(item).parts.flatMap((part): Part[] => {
      if (part.type !== "text") return [part];
      const { content } = part;
      const notice = NOTICE.exec(content)?.[1];
      const request = content.startsWith("# ") ? content.indexOf(AFTER_IDE_CONTEXT) : -1;
      if (notice) transcript.note(notice, content, at);
      else if (CONTEXT.test(content)) this.#context.add(content);
      else if (request < 0) return [part];
      else {
        transcript.note("context", content.slice(0, request), at);
        return textParts(content.slice(request + AFTER_IDE_CONTEXT.length).trim());
      }
      return [];
    });
    transcript.user(typed, at);
  }

  /** A command's exit code is in its output, as JSON or in a heading. */
  #addResult({ call_id, output }: JsonObject, at: bigint): void {
    const text = textIn(dig(output, "content") ?? output);
    const exitCode =
      dig(unwrapJson(text), "metadata", "exit_code") ?? EXIT_CODE.exec(text.slice(0, 200))?.[1];
    const failed = numberIn(exitCode) !== 0 || dig(output, "success") === false;
    this.#transcript.result(resultPart(asString(call_id), text, failed), at);
  }

  /** Events repeat the items for the screen. Only these add to them. */
  #addEvent(event: JsonObject, at: bigint): void {
    const transcript = this.#transcript;
    const error = asString(event.type === "error" ? event.message : dig(event.error, "message"));
    if (event.type === "token_count") this.#addTokens(event);
    else if (event.type === "thread_rolled_back") transcript.note("rolled back", event, at);
    else if (event.type === "turn_aborted") {
      const message = `The turn was ${asString(event.reason) ?? "aborted"}.`;
      transcript.ending = { how: "aborted", message };
      if (transcript.lastReply && !transcript.lastReply.tokens) transcript.lastReply.error = message;
    } else if (matches(/^(?:error|t(?:ask|urn)_complete)$/, event.type)) {
      if (error) transcript.ending = { how: "error", message: error };
      // A turn that failed is completed too, but with no last message.
      else if (event.last_agent_message) transcript.ending ??= { how: "finished" };
    }
  }

  #addTokens({ info }: JsonObject): void {
    const tokens = tokensOf(dig(info, "last_token_usage"));
    const total = toText(dig(info, "total_token_usage") ?? null);
    // The event is sent again whenever the rate limits change.
    if (!tokens || total === this.#lastTotal) return;
    this.#lastTotal = total;
    const reply = this.#transcript.lastReply;
    if (reply && !reply.tokens && !reply.error) {
      reply.tokens = tokens;
      this.#transcript.closeReply();
    } else this.#earlyTokens = addTokens(tokens, this.#earlyTokens);
  }

  /** Tokens that no item followed, such as a compaction's, still count towards the run. */
  #settleTokens(): void {
    const reply = this.#transcript.lastReply;
    if (reply && this.#earlyTokens) reply.tokens = addTokens(this.#earlyTokens, reply.tokens);
    this.#earlyTokens = undefined;
  }
}
