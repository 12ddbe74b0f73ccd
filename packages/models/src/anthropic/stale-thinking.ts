import { asArray, asString, dig, type Json } from "@spanreel/trace";
import { refusalIn } from "../refusal.ts";
import type { RequestBody } from "./request.ts";

const BOUND_ELSEWHERE = /bound to a different conversation/i;
/** To forget a block costs only one more refusal. */
const MAX_REMEMBERED = 10_000;

/**
 * Newer models sign their thinking together with all that came before it, and refuse it once the prompt or the tools
 * have changed, as they do when a tool is created. Such thinking is left out from then on, and later thinking is kept.
 */
export class StaleThinking {
  readonly #signatures = new Set<string>();

  /** Whether the error is that refusal, in which case all the body's thinking is stale. */
  learnFrom(error: unknown, body: RequestBody): boolean {
    if (!BOUND_ELSEWHERE.test(refusalIn(error)?.message ?? "")) return false;
    if (this.#signatures.size > MAX_REMEMBERED) this.#signatures.clear();
    for (const signature of messagesOf(body).flatMap(blocksOf).map(signatureOf))
      if (signature) this.#signatures.add(signature);
    return true;
  }

  removeFrom(body: RequestBody): RequestBody {
    const isStale = (block: Json): boolean => this.#signatures.has(signatureOf(block) ?? "");
    const messages = messagesOf(body).flatMap((message) => {
      if (!blocksOf(message).some(isStale)) return [message];
      const content = blocksOf(message).filter((block) => !isStale(block));
      return content.length > 0 ? [{ ...Object(message), content }] : [];
    });
    return { ...body, messages };
  }
}

function messagesOf({ messages }: RequestBody): Json[] {
  return asArray(messages as Json) ?? [];
}

function blocksOf(message: Json): Json[] {
  return asArray(dig(message, "content")) ?? [];
}

function signatureOf(block: Json): string | undefined {
  return asString(dig(block, dig(block, "type") === "redacted_thinking" ? "data" : "signature"));
}
