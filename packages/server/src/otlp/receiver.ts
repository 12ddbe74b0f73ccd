import { ingest, MAX_TRACE_BYTES } from "@spanreel/store/spans/ingest";
import { type Batch, LIMITS } from "@spanreel/trace";
import {
  decodeLogs,
  decodeTraces,
  type Encoding,
  encodeResponse,
  encodeStatus,
  type Rejected,
} from "@spanreel/trace/otlp";
import { createRedactor } from "@spanreel/trace/redact";
import { z } from "zod";
import { authorize } from "../access/authorize.ts";
import { refuseForeign } from "../access/origin.ts";
import { HttpError, toHttpError } from "../http-error.ts";
import { readBody } from "../read-body.ts";
import type { RequestContext, Services } from "../services.ts";
import { Admission } from "./admission.ts";

export const SIGNALS = ["traces", "logs"] as const;
type Signal = (typeof SIGNALS)[number];

const CONTENT_TYPES = { json: "application/json", protobuf: "application/x-protobuf" };
export const FULL = `A trace holds at most ${LIMITS.spansPerTrace} spans and ${MAX_TRACE_BYTES / 2 ** 20} MiB.`;

/** OTLP over HTTP. A 200 means that the batch is committed. */
export function otlpReceiver(
  services: Services,
): (context: RequestContext, signal: Signal) => Promise<Response> {
  const { config, ingestPool, metrics, log } = services;
  const admission = new Admission();

  async function receive(
    context: RequestContext,
    signal: Signal,
    encoding: Encoding | null,
  ): Promise<Rejected | null> {
    refuseForeign(context, config);
    const { project } = await authorize(context, services, "ingest");
    if (!encoding) throw new HttpError(415, `Send ${CONTENT_TYPES.protobuf} or ${CONTENT_TYPES.json}.`);
    const { source, replay: replayId } = context.req.query();
    if (replayId !== undefined && !z.uuid().safeParse(replayId).success)
      throw new HttpError(400, "replay: expected a UUID.");

    return admission.admit(async (reserve) => {
      const decode = signal === "traces" ? decodeTraces : decodeLogs;
      const { rejected, ...batch } = decode(await readBody(context.env.incoming, reserve), encoding);
      const overflow = await ingest(ingestPool, project, redacted(batch, services), {
        fromFile: source === "file",
        replayId,
      });
      services.wake();

      const left = overflow.spans + overflow.logs;
      const count = left + (rejected?.count ?? 0);
      metrics.accepted.inc({ signal }, batch.spans.length + batch.logs.length - left);
      metrics.rejected.inc({ signal }, count);
      return count > 0 ? { count, reason: rejected?.reason ?? FULL } : null;
    });
  }

  return async (context, signal) => {
    const encoding = encodingOf(context.req.header("content-type"));
    const replyIn = encoding ?? "json";
    const headers = { "content-type": CONTENT_TYPES[replyIn] };
    try {
      return new Response(encodeResponse(signal, await receive(context, signal, encoding), replyIn), {
        headers,
      });
    } catch (thrown) {
      const known = toHttpError(thrown, log);
      // Exporters drop a batch on a 500, and a fault that we do not know may well pass.
      const error = known.status === 500 ? new HttpError(503, known.message) : known;
      metrics.refused.inc({ signal, status: error.status });
      return new Response(encodeStatus(error.message, replyIn), {
        status: error.status,
        headers: { ...headers, ...error.headers },
      });
    }
  };
}

function encodingOf(contentType = ""): Encoding | null {
  if (/^application\/(?:x-)?protobuf\b/i.test(contentType)) return "protobuf";
  return /^application\/json\b/i.test(contentType) ? "json" : null;
}

export function redacted(batch: Batch, { config: { SPANREEL_REDACT: level } }: Services): Batch {
  return level === "off" ? batch : createRedactor({ personalData: level === "personal" }).batch(batch);
}
