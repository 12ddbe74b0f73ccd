import { createHash } from "node:crypto";
import type { LogVersion } from "../../growth.ts";
import { canonicalJson, type Json, type JsonObject, stringifyJson } from "../../json.ts";
import { UserError } from "../../user-error.ts";
import { digestOf } from "../fields.ts";
import type { Log } from "../importer.ts";
import { type About, logSpans } from "./log-spans.ts";
import { recordId, shorterIds } from "./record-ids.ts";
import type { Transcript } from "./transcript.ts";

/**
 * A log that is one record, whose own id others may share by chance. Its trace id hashes the record, and a
 * copy has grown from it only if it repeats all that was said. `opening` is the start of it, such as its task.
 */
export function recordLog(record: JsonObject, about: About, opening: Json, read: () => Transcript): Log {
  const { format, id, agent = null, model = null } = about;
  const key = id === undefined ? null : digestOf(format, id, agent, model, opening);
  const traceIdOf = once(() => recordId(record));
  const transcriptOf = once(() => {
    const transcript = read();
    if (transcript.said.length === 0) throw new UserError("nothing is said in this log");
    return transcript;
  });
  return {
    type: "log",
    key,
    spans: () => logSpans(traceIdOf(), about, transcriptOf()),
    version(): LogVersion {
      const traceId = traceIdOf();
      const trail = key === null ? [traceId] : trailOf(key, transcriptOf());
      const formerIds = key === null ? [] : shorterIds(record);
      return { key: key ?? traceId, traceId, digest: traceId, size: trail.length, trail, formerIds };
    },
  };
}

function trailOf(key: string, { system, said, ending }: Transcript): string[] {
  const running = createHash("sha256").update(key + (system[0] ?? ""));
  return [...said, ...(ending ? [ending] : [])].map((part) =>
    running
      .update(canonicalJson({ ...part }))
      .copy()
      .digest("base64url")
      .slice(0, 11),
  );
}

/**
 * A session, which its id and its first turn tell from every other, so that it has one trace id as it grows.
 * Gives nothing if nothing was said in it. `record` is for a format that was once read as a chat log.
 */
export function sessionLog(
  about: About,
  transcript: Transcript,
  { damage = [], record }: { damage?: readonly string[]; record?: JsonObject } = {},
): Log[] {
  const opening = transcript.turns.find((turn) => turn.type !== "note");
  if (!opening) return [];
  for (const problem of damage) transcript.unread("a damaged line", problem);
  const start = opening.type === "user" ? [opening.at, opening.text] : [opening.startedAt ?? 0n];
  const key = digestOf(about.format, about.id ?? null, ...start);
  const spans = once(() => logSpans(key, about, transcript));
  const version = (): LogVersion => {
    const running = createHash("sha256");
    for (const { status, attributes } of spans()) running.update(stringifyJson([status, attributes]));
    const digest = running.digest("hex").slice(0, 32);
    const formerIds = record ? [...shorterIds(record), recordId(record)] : [];
    return { key, traceId: key, digest, size: sizeOf(transcript), trail: [key], formerIds };
  };
  return [{ type: "log", key, spans, version }];
}

function sizeOf({ said, turns, subAgents }: Transcript): number {
  const calls = turns.flatMap((turn) => (turn.type === "reply" ? turn.calls : []));
  return [...subAgents, ...calls.flatMap((call) => call.subAgents)].reduce(
    (size, { transcript }) => size + sizeOf(transcript),
    said.length,
  );
}

function once<Value>(make: () => Value): () => Value {
  let made: Value | undefined;
  return () => {
    made ??= make();
    return made;
  };
}
