// OTLP's calls are unary, which is one framed message each way over HTTP/2. A gRPC library would read the whole
// message before the key was checked, and outside the memory and the time that `Admission` allows.
import { once } from "node:events";
import {
  createServer,
  type Http2Session,
  type IncomingHttpHeaders,
  type ServerHttp2Stream,
} from "node:http2";
import type { AddressInfo } from "node:net";
import { storable } from "@spanreel/store/text";
import { encodeResponse } from "@spanreel/trace/otlp";
import { isCompressed } from "../bodies/compression.ts";
import { HttpError } from "../http-error.ts";
import type { Signal } from "./decode-request.ts";
import type { Envelope, Receiver } from "./receiver.ts";

const METHODS = new Map<string | undefined, Signal>([
  ["/opentelemetry.proto.collector.trace.v1.TraceService/Export", "traces"],
  ["/opentelemetry.proto.collector.logs.v1.LogsService/Export", "logs"],
]);

/** gRPC's code for each of our HTTP statuses. Exporters send again after 4 and 14, and after no other of these. */
const CODES: Record<number, number> = { 400: 3, 401: 16, 403: 7, 404: 12, 408: 4, 413: 8, 415: 12, 503: 14 };
const HEADERS = {
  ":status": 200,
  "content-type": "application/grpc",
  "grpc-accept-encoding": "gzip,deflate",
};
/** Before each message: whether it is compressed, in one byte, and its length, in four. */
const PREFIX_BYTES = 5;
/** HTTP/2's default of 64 KiB would make a large batch wait for many round trips. */
const WINDOW_BYTES = 1024 * 1024;
const IDLE_MS = 600_000;

export interface GrpcServer {
  port: number;
  /** Lets the calls in hand finish, for so long at most. */
  drain(ms: number): Promise<void>;
}

/** OTLP over gRPC. The status OK means that the batch is committed. No web page can speak HTTP/2 without TLS. */
export async function listenForGrpc(host: string, port: number, receiver: Receiver): Promise<GrpcServer> {
  const sessions = new Set<Http2Session>();
  const server = createServer({ settings: { initialWindowSize: WINDOW_BYTES, maxConcurrentStreams: 100 } });
  server.on("session", (session) => {
    sessions.add(session.on("close", () => sessions.delete(session)));
    session.setLocalWindowSize(WINDOW_BYTES);
    session.setTimeout(IDLE_MS, () => session.close());
  });
  server.on("stream", (stream, headers) => {
    // A client may reset its call at any time, which shows where the body is read.
    void answer(
      stream.on("error", () => {}),
      headers,
      receiver,
    );
  });
  await once(server.listen(port, host), "listening");
  return {
    port: (server.address() as AddressInfo).port,
    async drain(ms: number): Promise<void> {
      const closed = once(server.close(), "close", { signal: AbortSignal.timeout(ms) });
      for (const session of sessions) session.close();
      await closed.catch(() => {});
      for (const session of sessions) session.destroy();
    },
  };
}

async function answer(
  stream: ServerHttp2Stream,
  headers: IncomingHttpHeaders,
  receiver: Receiver,
): Promise<void> {
  const signal = METHODS.get(headers[":path"]);
  const outcome = signal
    ? await receiver.receive({ signal, headers, stream, open: () => envelopeOf(headers) }).then(
        (rejected) => framed(encodeResponse(signal, rejected, "protobuf")),
        (error: HttpError) => error,
      )
    : new HttpError(404, "Spanreel takes OTLP traces and logs, and nothing else.");
  if (stream.closed || stream.destroyed) return;

  if (outcome instanceof HttpError) {
    const message = encodeURIComponent(storable(outcome.message.slice(0, 1000)));
    const status = { "grpc-status": CODES[outcome.status], "grpc-message": message };
    stream.respond({ ...HEADERS, ...status }, { endStream: true });
    // Whatever the client has yet to send is not wanted.
    stream.resume().close();
  } else {
    stream.respond(HEADERS, { waitForTrailers: true });
    stream.once("wantTrailers", () => stream.sendTrailers({ "grpc-status": 0 })).end(outcome);
  }
}

function envelopeOf(headers: IncomingHttpHeaders): Envelope {
  if (!/^application\/grpc(?:$|;|\+proto)/i.test(headers["content-type"] ?? ""))
    throw new HttpError(415, "Send application/grpc, in protobuf.");
  const mayBeCompressed = isCompressed(headers["grpc-encoding"]);
  return {
    encoding: "protobuf",
    arrival: {},
    framing: PREFIX_BYTES,
    unwrap(bytes: Buffer): ReturnType<Envelope["unwrap"]> {
      if (bytes.length < PREFIX_BYTES || bytes.readUInt32BE(1) !== bytes.length - PREFIX_BYTES)
        throw new HttpError(400, "The body is not one gRPC message.");
      return { body: bytes.subarray(PREFIX_BYTES), compressed: mayBeCompressed && bytes[0] === 1 };
    },
  };
}

function framed(message: Uint8Array): Buffer {
  const prefix = Buffer.alloc(PREFIX_BYTES);
  prefix.writeUInt32BE(message.length, 1);
  return Buffer.concat([prefix, message]);
}
