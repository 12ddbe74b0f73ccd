import type { Turn } from "../model.ts";

/**
 * What a server on Chat Completions needs back to go on with its reasoning, under the names that it gave it.
 * DeepSeek refuses a request without its `reasoning_content`, and Gemini one without the signature in `extra_content`.
 */
interface ReasoningState {
  message: Fields;
  calls: Fields[];
}

type Fields = Record<string, unknown>;

const PROVIDER = "openai-reasoning";
const STATE_FIELDS = ["reasoning_content", "reasoning", "reasoning_details", "extra_content"];

export function keepState(message: Fields, calls: Fields[]): Pick<Turn, "native"> {
  const content: ReasoningState = { message: stateIn(message), calls: calls.map(stateIn) };
  const isEmpty = [content.message, ...content.calls].every((fields) => Object.keys(fields).length === 0);
  return isEmpty ? {} : { native: { provider: PROVIDER, content } };
}

export function stateOf(native: Turn["native"]): ReasoningState {
  return native?.provider === PROVIDER ? (native.content as ReasoningState) : { message: {}, calls: [] };
}

export function stateIn(fields: Fields): Fields {
  return Object.fromEntries(
    STATE_FIELDS.flatMap((name) => (fields[name] == null ? [] : [[name, fields[name]]])),
  );
}

/** Adds a stream's piece of the state: a text or a list goes on from the one before, and anything else replaces it. */
export function extendState(message: Fields, delta: Fields): void {
  for (const [name, piece] of Object.entries(stateIn(delta))) {
    const before = message[name];
    if (Array.isArray(before)) before.push(...[piece].flat());
    else message[name] = typeof before === "string" ? before + piece : piece;
  }
}
