import { asArray, isObject, type Json, type JsonObject, toText } from "@spanreel/trace";
import { type Call, type Exchange, exchangesOf, hasText } from "../history.ts";
import type { ModelRequest } from "../model.ts";
import { functionOf, resultText } from "./chat-request.ts";
import { responsesApi } from "./responses-api.ts";

/** The provider stores nothing, so each request carries the whole conversation, with its reasoning encrypted. */
export function writeResponsesRequest(request: ModelRequest, reasons: boolean): object {
  const { system, messages, tools, outputSchema, onDelta } = request;
  return {
    store: false,
    ...(reasons && { include: ["reasoning.encrypted_content"] }),
    ...(hasText(system) && { instructions: system }),
    input: exchangesOf(messages).flatMap(writeExchange),
    // Left to itself, this API would make every optional parameter a required one.
    ...(tools.length > 0 && {
      tools: tools.map((tool) => ({ type: "function", ...functionOf(tool), strict: false })),
    }),
    ...(outputSchema && {
      text: { format: { type: "json_schema", name: "reply", schema: outputSchema, strict: false } },
    }),
    ...(onDelta && { stream: true }),
  };
}

function writeExchange(exchange: Exchange): object[] {
  const { role, text } = exchange;
  const said = hasText(text) ? [{ role, content: text }] : [];
  if (role === "user") return said;
  const { calls, native } = exchange;
  const output = native?.provider === responsesApi.name ? asArray(native.content as Json) : undefined;
  return [
    ...(output ? withCalls(output.filter(isObject), calls) : [...said, ...calls.map(writeCall)]),
    ...calls.map(({ id, result, failed }) => ({
      type: "function_call_output",
      call_id: id,
      output: resultText(result, failed),
    })),
  ];
}

/** Reasoning stays untouched and in its place, while the calls take their repaired ids and arguments. */
function withCalls(output: JsonObject[], calls: readonly Call[]): object[] {
  const pending = [...calls];
  // Reasoning with only an id would be looked for in the provider's store, and the items after it name it by theirs.
  const isWhole = output.every((item) => item.type !== "reasoning" || item.encrypted_content || item.content);
  return output.flatMap(({ id, ...rest }): object[] => {
    const item = isWhole ? { id, ...rest } : rest;
    if (rest.type === "reasoning") return isWhole ? [item] : [];
    if (rest.type !== "function_call") return [item];
    const call = pending.shift();
    return call ? [{ ...item, ...writeCall(call) }] : [];
  });
}

function writeCall({ id, name, arguments: args }: Call): object {
  return { type: "function_call", call_id: id, name, arguments: toText(args) };
}
