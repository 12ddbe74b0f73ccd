import { isIP, type LookupFunction } from "node:net";
import { ToolError } from "@spanreel/runtime";
import { checkedAddresses, type DestinationRules } from "./destination.ts";
import { type Body, readCapped, statusError } from "./http.ts";

export interface Download extends Body {
  /** After redirects. */
  url: URL;
  contentType: string;
}

const MAX_REDIRECTS = 5;

/** GETs a URL. Each hop is resolved once, checked, and then connected to at the addresses that were checked. */
export async function download(
  start: URL,
  rules: DestinationRules,
  maxBytes: number,
  signal: AbortSignal,
): Promise<Download> {
  const { Agent, fetch } = await import("undici");
  let url = start;
  for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
    const dispatcher = new Agent({ connect: { lookup: pinnedTo(await checkedAddresses(url, rules)) } });
    try {
      const { ok, status, headers, body } = await fetch(url, {
        dispatcher,
        signal,
        redirect: "manual",
        headers: { "user-agent": "spanreel" },
      });
      if (ok)
        return { url, contentType: headers.get("content-type") ?? "", ...(await readCapped(body, maxBytes)) };
      const location = status < 400 && headers.get("location");
      if (!location) throw statusError(url.href, status, headers.get("retry-after"));
      url = new URL(location, url);
    } finally {
      await dispatcher.destroy();
    }
  }
  throw new ToolError("unknown", `${start.href} redirects more than ${MAX_REDIRECTS} times.`);
}

function pinnedTo(addresses: readonly string[]): LookupFunction {
  const all = addresses.map((address) => ({ address, family: isIP(address) }));
  return (_hostname, options, callback) =>
    options.all ? callback(null, all) : callback(null, all[0]?.address ?? "", all[0]?.family);
}
