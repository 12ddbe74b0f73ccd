import type { IncomingHttpHeaders } from "node:http";
import { setCookie } from "hono/cookie";
import { parse, serialize } from "hono/utils/cookie";
import type { Environment } from "../config.ts";
import type { RequestContext } from "../services.ts";

export const SESSION_COOKIE = "spanreel_access";
export const PROJECT_COOKIE = "spanreel_project";

export function readCookie({ cookie = "" }: IncomingHttpHeaders, name: string): string | undefined {
  return parse(cookie, name)[name];
}

/** Sets a cookie that no script can read and that, on a site with TLS, never travels without it. */
export function setSecretCookie(
  context: RequestContext,
  { SPANREEL_PUBLIC_URL: publicUrl = "" }: Environment,
  { name, value, ...lifetime }: { name: string; value: string; maxAge: number; path?: string },
): void {
  setCookie(context, name, value, {
    httpOnly: true,
    sameSite: "Lax",
    secure: publicUrl.startsWith("https:"),
    ...lifetime,
  });
}

/** Remembers the project to open when an address names none. `authorize` passes over one that the reader may not see. */
export function projectCookie(project: string): string {
  return serialize(PROJECT_COOKIE, project, { path: "/", sameSite: "Lax", maxAge: 365 * 24 * 3600 });
}
