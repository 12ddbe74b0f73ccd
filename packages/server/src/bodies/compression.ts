import { unzipSync } from "node:zlib";
import { messageOf } from "@spanreel/trace";
import { HttpError } from "../http-error.ts";

/** Reads `Content-Encoding`, or gRPC's `grpc-encoding`. */
export function isCompressed(header: string | string[] = ""): boolean {
  const encoding = String(header).trim().toLowerCase() || "identity";
  if (["gzip", "deflate", "identity"].includes(encoding)) return encoding !== "identity";
  throw new HttpError(415, `The encoding ${encoding} is not supported. Use gzip, or none.`);
}

/** Null if it inflates to more than `maxBytes`. */
export function inflate(body: Uint8Array, maxBytes: number): Uint8Array | null {
  try {
    return body.length === 0 ? body : unzipSync(body, { maxOutputLength: maxBytes });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE") return null;
    throw new HttpError(400, `The body is not gzip: ${messageOf(error)}.`);
  }
}
