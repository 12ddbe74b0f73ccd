import { parentPort } from "node:worker_threads";
import { UserError } from "@spanreel/trace";
import { HttpError } from "../http-error.ts";
import { decodeRequest, type EncodedRequest } from "./decode-request.ts";
import type { DecoderReply } from "./decoder.ts";

// One request can hold a million faulty spans, and the stacks of their errors would be most of its cost.
Error.stackTraceLimit = 2;

function replyTo(request: EncodedRequest): DecoderReply {
  try {
    return { decoded: decodeRequest(request) };
  } catch (error) {
    if (error instanceof HttpError) return { status: error.status, message: error.message };
    return UserError.is(error) ? { status: 400, message: error.message } : { error };
  }
}

parentPort?.on("message", (request: EncodedRequest) => parentPort?.postMessage(replyTo(request)));
