import { type Environment, isLoopback, isShared } from "../config.ts";
import { HttpError } from "../http-error.ts";
import type { RequestContext } from "../services.ts";

/** Keeps other web pages out: by their Origin, and on loopback by the Host that a rebound name would carry. */
export function refuseForeign({ env: { incoming } }: RequestContext, config: Environment): void {
  const { host = "", origin } = incoming.headers;
  const address = URL.parse(`http://${host}`);
  if (!isShared(config) && !isLoopback(address?.hostname ?? "")) {
    throw new HttpError(
      403,
      "This server answers only to localhost. To share it, see SPANREEL_PUBLIC_URL in the docs.",
    );
  }
  const own = [address?.host, URL.parse(config.SPANREEL_PUBLIC_URL ?? "")?.host].filter(Boolean);
  if (origin !== undefined && !own.includes(URL.parse(origin)?.host)) {
    throw new HttpError(403, "Requests from other web pages are refused.");
  }
}
