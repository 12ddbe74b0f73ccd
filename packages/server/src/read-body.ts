import type { IncomingMessage } from "node:http";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { LIMITS } from "@spanreel/trace";
import { HttpError } from "./http-error.ts";

const tooLarge = (when: string): HttpError =>
  new HttpError(413, `The body is over ${LIMITS.bodyBytes / 2 ** 20} MiB${when}. Send smaller batches.`);

/** A request's body, gunzipped. `reserve` hears of the memory that it takes, and may throw to refuse it. */
export async function readBody(
  request: IncomingMessage,
  reserve: (bytes: number) => void = () => {},
): Promise<Buffer> {
  const encoding = request.headers["content-encoding"]?.trim().toLowerCase() || "identity";
  if (encoding !== "gzip" && encoding !== "identity") {
    throw new HttpError(415, `Content-Encoding ${encoding} is not supported. Use gzip, or none.`);
  }
  if (Number(request.headers["content-length"]) > LIMITS.bodyBytes) throw tooLarge("");

  const chunks: Buffer[] = [];
  let size = 0;
  // Leaving the loop must not destroy the socket, or the client would never see why it was refused.
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > LIMITS.bodyBytes) throw tooLarge("");
    reserve(chunk.length);
    chunks.push(chunk);
  }
  const body = Buffer.concat(chunks);
  if (encoding === "identity" || size === 0) return body;

  // A gzip stream ends with its inflated size, so room is taken before any of it is used.
  reserve(Math.min(size < 4 ? 0 : body.readUInt32LE(size - 4), LIMITS.bodyBytes));
  return promisify(gunzip)(body, { maxOutputLength: LIMITS.bodyBytes }).catch((error) => {
    throw error.code === "ERR_BUFFER_TOO_LARGE"
      ? tooLarge(" after gunzip")
      : new HttpError(400, `The body is not gzip: ${error.message}.`);
  });
}
