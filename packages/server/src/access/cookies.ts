import type { IncomingHttpHeaders } from "node:http";
import { setCookie } from "hono/cookie";
import { parse } from "hono/utils/cookie";
import { sealData, unsealData } from "iron-session";
import type { RequestContext, Services } from "../services.ts";

/** What a browser has signed in with. Both are checked again on each request, so revoking takes effect at once. */
export interface Credentials {
  keyHashes?: string[];
  email?: string;
}

const SEALED = {
  spanreel_access: 14 * 24 * 3600,
  spanreel_oidc: 600,
} as const;

export const PROJECT_COOKIE = "spanreel_project";

export function readCookie({ cookie = "" }: IncomingHttpHeaders, name: string): string | undefined {
  return parse(cookie, name)[name];
}

export async function readSealed<Data>(
  headers: IncomingHttpHeaders,
  { cookieSecret }: Services,
  name: keyof typeof SEALED,
): Promise<Partial<Data>> {
  const sealed = readCookie(headers, name);
  return sealed
    ? unsealData<Partial<Data>>(sealed, { password: cookieSecret, ttl: SEALED[name] }).catch(() => ({}))
    : {};
}

export async function writeSealed(
  context: RequestContext,
  { cookieSecret, config }: Services,
  name: keyof typeof SEALED,
  data: object,
): Promise<void> {
  const maxAge = SEALED[name];
  const secure = config.SPANREEL_PUBLIC_URL?.startsWith("https:") ?? false;
  setCookie(context, name, await sealData(data, { password: cookieSecret, ttl: maxAge }), {
    httpOnly: true,
    sameSite: "Lax",
    secure,
    maxAge,
  });
}
