import { createHmac } from "node:crypto";
import { lookup } from "node:dns";
import { isIP, type LookupFunction } from "node:net";
import { unescape as decode } from "node:querystring";
import type { DueAlert } from "@spanreel/store/alerts/outbox";
import { isPublicAddress } from "@spanreel/tools/web/address";
import { messageOf } from "@spanreel/trace";
import type { Environment } from "../config.ts";
import { bodyOf } from "./body.ts";

const TIMEOUT_MS = 10_000;
const PRIVATE = "The webhook is at a private address, which SPANREEL_WEBHOOK_ADDRESSES forbids.";

/** Why this server will not post to a URL, as far as that shows before its name is looked up. */
export function refusalOf(url: string, config: Environment): string | null {
  const host = new URL(url).hostname.replace(/^\[|\]$/g, "");
  return config.SPANREEL_WEBHOOK_ADDRESSES === "public" && isIP(host) && !isPublicAddress(host)
    ? PRIVATE
    : null;
}

/** Checks the very addresses that are then connected to, so that a name cannot give one answer and then another. */
const lookUpPublic: LookupFunction = (hostname, options, done) =>
  lookup(hostname, options, (error, found, family) => {
    if (error) return done(error, "");
    const addresses = typeof found === "string" ? [found] : found.map(({ address }) => address);
    done(addresses.every(isPublicAddress) ? null : new Error(PRIVATE), found, family);
  });

/** Posts an alert, signed as Standard Webhooks specifies. Gives why it failed, or null. */
export async function postAlert(alert: DueAlert, config: Environment): Promise<string | null> {
  if (!alert.webhook) return "The webhook was removed.";
  const refusal = refusalOf(alert.webhook.url, config);
  if (refusal) return refusal;

  const { origin, pathname, search, username, password } = new URL(alert.webhook.url);
  const body = bodyOf(alert, config.SPANREEL_PUBLIC_URL ?? "");
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signature = createHmac("sha256", Buffer.from(alert.webhook.secret.replace("whsec_", ""), "base64"))
    .update(`${alert.id}.${timestamp}.${body}`)
    .digest("base64");
  const credentials = Buffer.from(`${decode(username)}:${decode(password)}`).toString("base64");
  const headers = {
    "content-type": "application/json",
    "user-agent": "Spanreel",
    "webhook-id": alert.id,
    "webhook-timestamp": timestamp,
    "webhook-signature": `v1,${signature}`,
    ...((username || password) && { authorization: `Basic ${credentials}` }),
  };

  const { Agent, request } = await import("undici");
  const dispatcher = new Agent(
    config.SPANREEL_WEBHOOK_ADDRESSES === "public" ? { connect: { lookup: lookUpPublic } } : {},
  );
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const response = await request(origin + pathname + search, {
      method: "POST",
      headers,
      body,
      signal,
      dispatcher,
    });
    await response.body.dump();
    return response.statusCode < 300 ? null : `HTTP ${response.statusCode}`;
  } catch (error) {
    if (signal.aborted) return `No answer within ${TIMEOUT_MS / 1000} seconds.`;
    return messageOf(error instanceof AggregateError ? error.errors[0] : error);
  } finally {
    await dispatcher.destroy();
  }
}
