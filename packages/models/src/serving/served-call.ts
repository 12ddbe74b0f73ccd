import type { IncomingHttpHeaders } from "node:http";
import {
  asArray,
  asObject,
  asString,
  canonicalJson,
  dig,
  type Json,
  type JsonObject,
  type ModelSettings,
  partsOf,
  type ToolCallPart,
  textOf,
} from "@spanreel/trace";
import { readMessages } from "@spanreel/trace/messages/messages";
import { readSettings } from "@spanreel/trace/messages/settings";
import { readTools } from "@spanreel/trace/messages/tools";
import type { ModelReply, ModelRequest, Turn } from "../model.ts";
import { type Api, contentOf } from "./api.ts";

/** A turn of a request that came over HTTP, with the items that it was read from. */
export interface SentTurn extends Turn {
  sent?: { api: string; items: Json[] };
}

export interface Received {
  api: Api;
  /** Below `/v1`, with its query. */
  path: string;
  headers: IncomingHttpHeaders;
  body: JsonObject;
  /** Unset if the provider could not take the body as it is, since it names what only this server knows. */
  bytes: Uint8Array | undefined;
  /** The whole conversation, with whatever the body only named. */
  items: Json[];
}

/** Those of the connection, and the caller's own key. */
const NOT_FORWARDED =
  /^(?:host|connection|keep-alive|expect|upgrade|content-length|transfer-encoding|accept-encoding|authorization|(?:x-)?api-key)$/;

export function forwardable(headers: IncomingHttpHeaders): Record<string, string> {
  const kept = Object.entries(headers).filter(([name]) => !NOT_FORWARDED.test(name));
  return Object.fromEntries(kept.map(([name, value]) => [name, String(value)]));
}

/** A model call that came over HTTP, in any of the APIs. */
export class ServedCall {
  readonly received: Received;
  /** The model that it asks for. */
  readonly id: string;
  readonly settings: ModelSettings;
  /** The conversation, with any system messages in their places. */
  readonly turns: SentTurn[];

  constructor(received: Received) {
    this.received = received;
    this.id = asString(received.body.model) ?? "";
    this.settings = readSettings(received.body);
    this.turns = turnsOf(received);
  }

  /** Whether the model has to call a tool, which is how many frameworks ask for structured output. */
  get forcesCall(): boolean {
    const choice = this.received.body.tool_choice;
    const mode = asString(dig(choice, "mode") ?? dig(choice, "type") ?? choice) ?? "auto";
    return mode !== "auto" && mode !== "none";
  }

  /** The MCP servers that the provider itself would call, out of the program's sight. */
  get remoteServers(): string[] {
    const { tools, mcp_servers } = this.received.body;
    const servers = [
      ...(asArray(mcp_servers) ?? []),
      ...(asArray(tools) ?? []).filter((tool) => dig(tool, "type") === "mcp"),
    ];
    return servers.map((server) => asString(dig(server, "server_label") ?? dig(server, "name")) ?? "mcp");
  }

  /** The request as it was sent or, given turns, with those as its conversation. */
  request(turns?: readonly SentTurn[]): ModelRequest {
    const { api, path, headers, body, bytes } = this.received;
    const { system, outputSchema } = api.readRequest(body);
    const all = turns ?? this.turns;
    const instructions = [...(system ? readMessages({ role: "system", content: system }) : []), ...all];
    return {
      system: textOf(instructions.filter(({ role }) => role === "system")),
      messages: all.filter(({ role }) => role !== "system").map(({ sent, ...turn }) => turn),
      tools: readTools(body.tools ?? body.functions ?? []),
      outputSchema: asObject(outputSchema),
      native: {
        provider: api.provider,
        path,
        headers: forwardable(headers),
        ...(turns || !bytes ? { body: api.withItems(body, this.#itemsOf(all)) } : { body, bytes }),
      },
    };
  }

  contentOf(reply: ModelReply): Json[] {
    return contentOf(this.received.api, reply, this.received.body);
  }

  /** A reply with only some of its calls. It is the same object if it loses none. */
  keepCalls(reply: ModelReply, isKept: (call: ToolCallPart) => boolean): ModelReply {
    const { api } = this.received;
    const whole = this.contentOf(reply);
    const content = api.keepCalls(whole, isKept);
    if (canonicalJson(content) === canonicalJson(whole)) return reply;
    const parts = reply.message.parts.filter((part) => part.type !== "tool_call" || isKept(part));
    const message = { ...reply.message, parts, native: { provider: api.name, content } };
    return { ...reply, message, relayed: undefined };
  }

  #itemsOf(turns: readonly SentTurn[]): Json[] {
    const { api } = this.received;
    let content: Json[] = [];
    return turns.flatMap((turn) => {
      if (turn.sent?.api === api.name) return turn.sent.items;
      if (turn.role === "assistant") {
        content = this.contentOf({ message: turn, stop: "done", stopReason: null, usage: null, model: "" });
        return api.itemsOfReply(content);
      }
      const [results, text] = [partsOf([turn], "tool_call_response"), textOf([turn])];
      return [
        ...(results.length > 0 ? api.itemsOfResults(results, content) : []),
        ...(text ? [{ role: "user", content: text }] : []),
      ];
    });
  }
}

/** The Responses API lists a reply's reasoning, text and calls apart. Here they are one turn again. */
function turnsOf({ api, items }: Received): SentTurn[] {
  const turns: Required<Pick<SentTurn, "role" | "parts" | "sent">>[] = [];
  for (const item of items) {
    const [{ role, parts } = { role: "assistant" as const, parts: [] }] = readMessages([item], "assistant");
    const last = turns.at(-1);
    if (role === "assistant" && last?.role === role && dig(item, "type") && api.path === "/responses") {
      last.parts.push(...parts);
      last.sent.items.push(item);
    } else turns.push({ role, parts: [...parts], sent: { api: api.name, items: [item] } });
  }
  return turns;
}
