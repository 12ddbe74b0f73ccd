import { LIMITS } from "@spanreel/trace";
import { type Encoding, encodeResponse, encodeStatus } from "@spanreel/trace/otlp";
import { z } from "zod";
import { refuseForeign } from "../access/origin.ts";
import { tooLarge } from "../bodies/admission.ts";
import { isCompressed } from "../bodies/compression.ts";
import { HttpError, toHttpError } from "../http-error.ts";
import type { RequestContext, Services } from "../services.ts";
import type { Signal } from "./decode-request.ts";
import type { Envelope, Receiver } from "./receiver.ts";

const CONTENT_TYPES = { json: "application/json", protobuf: "application/x-protobuf" };

/** OTLP over HTTP. A 200 means that the batch is committed, and a refusal is in the request's own encoding. */
export async function answerOtlp(
  context: RequestContext,
  signal: Signal,
  receiver: Receiver,
  { config, log }: Services,
): Promise<Response> {
  const stream = context.env.incoming;
  const encoding = encodingOf(context.req.header("content-type"));
  const replyIn = encoding ?? "json";
  const headers = { "content-type": CONTENT_TYPES[replyIn] };
  try {
    refuseForeign(context, config);
    const open = (): Envelope => envelopeOf(context, encoding);
    const rejected = await receiver.receive({ signal, headers: stream.headers, stream, open });
    return new Response(encodeResponse(signal, rejected, replyIn), { headers });
  } catch (thrown) {
    const error = toHttpError(thrown, log);
    return new Response(encodeStatus(error.message, replyIn), {
      status: error.status,
      headers: { ...headers, ...error.headers },
    });
  }
}

function envelopeOf({ req }: RequestContext, encoding: Encoding | null): Envelope {
  if (!encoding) throw new HttpError(415, `Send ${CONTENT_TYPES.protobuf} or ${CONTENT_TYPES.json}.`);
  const compressed = isCompressed(req.header("content-encoding"));
  if (Number(req.header("content-length")) > LIMITS.bodyBytes) throw tooLarge();
  const { source, replay: replayId } = req.query();
  if (replayId !== undefined && !z.uuid().safeParse(replayId).success)
    throw new HttpError(400, "replay: expected a UUID.");
  return {
    encoding,
    arrival: { fromFile: source === "file", replayId },
    framing: 0,
    unwrap: (body) => ({ body, compressed }),
  };
}

function encodingOf(contentType = ""): Encoding | null {
  if (/^application\/(?:x-)?protobuf\b/i.test(contentType)) return "protobuf";
  return /^application\/json\b/i.test(contentType) ? "json" : null;
}
