import type { IncomingMessage } from "node:http";
import { type Json, LIMITS, tryParseJson } from "@spanreel/trace";
import { HttpError } from "../http-error.ts";
import { type Admission, tooLarge } from "./admission.ts";
import { inflate, isCompressed } from "./compression.ts";
import { refuseTooManyItems } from "./item-limit.ts";

/** The body of a request to the API. An empty one is an empty object. */
export function readJsonBody(request: IncomingMessage, admission: Admission): Promise<Json> {
  const compressed = isCompressed(request.headers["content-encoding"]);
  return admission.admit(request, async ({ take }) => {
    const bytes = compressed ? inflate(take(), LIMITS.bodyBytes) : take();
    if (!bytes) throw tooLarge(" after gunzip");
    refuseTooManyItems(bytes, "json");
    const body = tryParseJson(new TextDecoder().decode(bytes) || "{}");
    if (body === undefined) throw new HttpError(400, "The body is not JSON.");
    return body;
  });
}
