import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { pipeline } from "node:stream/promises";
import { messageOf, stringifyJson } from "@spanreel/trace";
import { Refusal, refusalIn } from "../refusal.ts";

export interface Loopback {
  url: string;
  close(): Promise<void>;
}

/**
 * A server on a free port of this machine. `handle` throws a `Refusal` to choose a status;
 * any other error is a 400, which no client retries.
 */
export async function listen(
  handle: (incoming: IncomingMessage, response: ServerResponse) => Promise<void>,
): Promise<Loopback> {
  const server = createServer(async (incoming, response) => {
    try {
      // Whoever is served may be spending the user's API key.
      if (incoming.headers.origin) throw new Refusal(403, "Web pages are not served.");
      await handle(incoming, response);
    } catch (error) {
      const refusal = refusalIn(error);
      if (refusal?.response) return sendResponse(response, refusal.response);
      // The clients of both APIs read this shape.
      const body = { type: "error", error: { type: "invalid_request_error", message: messageOf(error) } };
      sendJson(response, refusal?.status ?? 400, body);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close(): Promise<void> {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}

/** Passes on a response that `fetch` gave, which has undone its compression. If it breaks off, so does this. */
export async function sendResponse(to: ServerResponse, { status, headers, body }: Response): Promise<void> {
  const isAboutTransport = /^(?:connection|keep-alive|content-length|(?:content|transfer)-encoding)$/;
  to.writeHead(status, [...headers].filter(([name]) => !isAboutTransport.test(name)).flat());
  await pipeline(body ?? [], to).catch(() => to.destroy());
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  const json = Buffer.from(stringifyJson(body));
  response.writeHead(status, { "content-type": "application/json", "content-length": json.length }).end(json);
}
