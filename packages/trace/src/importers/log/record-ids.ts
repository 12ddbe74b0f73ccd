import { createHash, hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { asArray, canonicalJson, type JsonObject, parseJson } from "../../json.ts";
import { textOfTools } from "./log-spans.ts";

/** The tools are most of a record, and the same in thousands of them, so they are put in canonical form once. */
const toolDigests = new LRUCache<string, string>({
  maxSize: 4_000_000,
  sizeCalculation: (_, text): number => text.length,
  memoMethod: (text): string => hash("sha256", canonicalJson(parseJson(text))),
});

function canonicalText(record: JsonObject): string {
  const tools = textOfTools(record.tools ?? record.functions);
  return canonicalJson({ ...record, tools: tools ? toolDigests.memo(tools) : null });
}

/** The trace id of a log that is one record. Stored traces have these ids, so the method can never change. */
export function recordId(record: JsonObject): string {
  return hash("sha256", canonicalText(record)).slice(0, 32);
}

const GAP = "\0messages\0";
/** Hashing the rest of a record once for each message stops here, which only a huge log reaches. */
const MOST_BYTES = 64 * 2 ** 20;

/** The ids that a record had with each smaller number of `messages`, if nothing else in it has changed. */
export function shorterIds(record: JsonObject): string[] {
  const messages = asArray(record.messages)?.slice(0, -1) ?? [];
  const [before = "", after = ""] = canonicalText({ ...record, messages: [GAP] }).split(JSON.stringify(GAP));
  const running = createHash("sha256").update(before);
  return messages.slice(0, Math.floor(MOST_BYTES / after.length)).map((message, index) => {
    running.update((index > 0 ? "," : "") + canonicalJson(message));
    return running.copy().update(after).digest("hex").slice(0, 32);
  });
}
