import { asString, dig, type Json, type JsonObject } from "@spanreel/trace";

/** What the Responses API remembers for its callers, so that a request need only name what came before. */
export class ResponseStore {
  readonly #conversations = new Map<string | undefined, Json[]>();
  readonly #items = new Map<Json | undefined, Json>();

  /** A request's own items, after those of the response or the conversation that it continues. */
  expand(request: JsonObject, items: Json[]): Json[] {
    const before = this.#conversations.get(asString(request.previous_response_id) ?? conversationOf(request));
    const isReference = (item: Json): boolean =>
      (dig(item, "type") ?? dig(item, "role") ?? "item_reference") === "item_reference";
    return [
      ...(before ?? []),
      ...items.map((item) => (isReference(item) && this.#items.get(dig(item, "id"))) || item),
    ];
  }

  remember(request: JsonObject, id: string | undefined, items: Json[], output: Json[]): void {
    for (const key of [id, conversationOf(request)])
      if (key) this.#conversations.set(key, [...items, ...output]);
    for (const item of output) if (dig(item, "id")) this.#items.set(dig(item, "id"), item);
  }
}

export function conversationOf({ conversation }: JsonObject): string | undefined {
  return asString(dig(conversation, "id") ?? conversation);
}
