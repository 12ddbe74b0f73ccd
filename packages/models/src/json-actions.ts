import { randomUUID } from "node:crypto";
import { isObject, type Part, stringifyJson, textOf, toText } from "@spanreel/trace";
import { type ActionExample, actionPrompt, writeAction, writeResult } from "./action-prompt.ts";
import { actionSchema } from "./action-schema.ts";
import { callId, type Exchange, exchangesOf } from "./history.ts";
import type { Model, ModelReply, ModelRequest, Turn } from "./model.ts";
import { ModelError } from "./model-error.ts";
import { asCall, objectsIn, type WrittenCall } from "./written-calls.ts";

const ACTION_START = /\{\s*["']?tool["']?\s*:\s*["']([^"'\n]{1,128})["']/;
/** The statuses with which servers refuse a schema, or fail to make a grammar of it. */
const CANNOT_CONSTRAIN = [400, 422, 500, 501];

/**
 * Gives tools to a model that has no native tool calls. It is taught to reply with JSON actions,
 * and the rest of the runtime sees ordinary calls.
 */
export function withJsonActions(
  model: Model,
  { examples }: { examples?: readonly ActionExample[] } = {},
): Model {
  // Only local servers, which all speak OpenAI's API, can hold a reply to a choice of schemas, and not all of them can.
  let constrains = model.provider === "openai";

  async function completeWithin(tools: ModelRequest["tools"], request: ModelRequest): Promise<ModelReply> {
    if (!constrains || tools.length === 0 || request.outputSchema) return model.complete(request);
    return model.complete({ ...request, outputSchema: actionSchema(tools) }).catch(async (error) => {
      if (!ModelError.is(error) || !CANNOT_CONSTRAIN.includes(error.status ?? 0)) throw error;
      const reply = await model.complete(request);
      constrains = false;
      return reply;
    });
  }

  return {
    provider: model.provider,
    id: model.id,
    async complete({ system, messages, tools, native, onDelta, ...rest }: ModelRequest): Promise<ModelReply> {
      const acts = tools.length > 0;
      const reply = await completeWithin(tools, {
        ...rest,
        system: acts ? [system, actionPrompt(tools, examples)].filter(Boolean).join("\n\n") : system,
        messages: asText(exchangesOf(messages), acts),
        tools: [],
        // Nobody wants to watch JSON being typed, so the text is passed on once it has been read.
        ...(onDelta && { onDelta: (delta) => (!acts || delta.type === "reasoning") && onDelta(delta) }),
      });
      if (!acts) return reply;
      const kept = reply.message.parts.filter((part) => part.type !== "text");
      const message: Turn = {
        role: "assistant",
        parts: [...kept, ...readActions(textOf([reply.message]) ?? "")],
      };
      const text = textOf([message]);
      if (text) onDelta?.({ type: "text", text });
      return { ...reply, message };
    },
  };
}

/** Earlier replies are shown in the protocol's own form, whatever the model wrote: it imitates them. */
function asText(exchanges: Exchange[], acts: boolean): Turn[] {
  const turn = (role: Turn["role"], content: string): Turn => ({ role, parts: [{ type: "text", content }] });
  return exchanges.flatMap((exchange) => {
    if (exchange.role === "user") return [turn("user", exchange.text)];
    const { text, calls } = exchange;
    if (calls.length === 0)
      return text ? [turn("assistant", acts ? stringifyJson({ answer: text }) : text)] : [];
    return [
      turn("assistant", calls.map(writeAction).join("\n")),
      turn("user", calls.map(writeResult).join("\n\n")),
    ];
  });
}

function readActions(text: string): Part[] {
  // A small model may go on to make up the result, and to act on it.
  const [own = ""] = text.split(/^(?:Result of|Error from) \S+:/m, 1);
  const { objects, prose } = objectsIn(own || text);
  const answer = objects
    .map((object) => (isObject(object) ? object.answer : undefined))
    .find((it) => it != null);
  const calls = objects.flatMap((object) => asCall(object) ?? []);
  if (calls.length > 0) return [...textPart(prose), ...calls.map(callPart)];
  if (answer !== undefined) return textPart(toText(answer));
  // A broken action must not pass for the answer. As a call with broken arguments, the model is told of it.
  const [, name] = ACTION_START.exec(text) ?? [];
  return name ? [callPart({ name, arguments: text })] : textPart(text);
}

function textPart(content: string): Part[] {
  return content ? [{ type: "text", content }] : [];
}

function callPart(call: WrittenCall): Part {
  return { type: "tool_call", id: callId(randomUUID()), ...call };
}
