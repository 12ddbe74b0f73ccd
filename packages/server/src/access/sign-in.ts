import { hashOfKey } from "@spanreel/store/records/projects";
import { messageOf } from "@spanreel/trace";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { deleteCookie, setCookie } from "hono/cookie";
import type { Configuration } from "openid-client";
import { notFound } from "../http-error.ts";
import type { Env, RequestContext, Services } from "../services.ts";
import { grantsFor } from "./authorize.ts";
import { type Credentials, PROJECT_COOKIE, readSealed, writeSealed } from "./cookies.ts";

const MAX_KEYS = 20;

interface Pending {
  verifier: string;
  state: string;
  next: string;
}

/** Signing in and out of the web app, with a key or through an OpenID Connect provider. */
export function signInRoutes(services: Services): Hono<Env> {
  const { config, log } = services;
  const redirectUri = `${config.SPANREEL_PUBLIC_URL}/auth/oidc/callback`;

  async function provider(): Promise<Configuration> {
    const oidc = await import("openid-client");
    const issuer = new URL(config.SPANREEL_OIDC_ISSUER ?? notFound("page"));
    const execute = issuer.protocol === "http:" ? [oidc.allowInsecureRequests] : [];
    return oidc.discovery(
      issuer,
      config.SPANREEL_OIDC_CLIENT_ID ?? "",
      config.SPANREEL_OIDC_CLIENT_SECRET,
      undefined,
      { execute },
    );
  }

  async function emailFrom(
    context: RequestContext,
    { verifier, state }: Partial<Pending>,
  ): Promise<string | null> {
    if (!verifier || !state) return null;
    const oidc = await import("openid-client");
    const url = new URL(redirectUri + new URL(context.req.url).search);
    const tokens = await oidc.authorizationCodeGrant(await provider(), url, {
      pkceCodeVerifier: verifier,
      expectedState: state,
      idTokenExpected: true,
    });
    const claims = tokens.claims();
    return typeof claims?.email === "string" && claims.email_verified === true
      ? claims.email.toLowerCase()
      : null;
  }

  return new Hono<Env>()
    .post("/key", bodyLimit({ maxSize: 8192 }), async (context) => {
      const { key, next } = await context.req.parseBody();
      const hash = hashOfKey(String(key).trim());
      const { everywhere, keys } = await grantsFor({ keyHashes: [hash] }, services);
      const usable = keys.find(({ scope }) => scope !== "ingest");
      if (!everywhere && !usable) return refuse(context, "key", next);

      const before = await readSealed<Credentials>(context.env.incoming.headers, services, "spanreel_access");
      const keyHashes = [...new Set([hash, ...(before.keyHashes ?? [])])].slice(0, MAX_KEYS);
      await writeSealed(context, services, "spanreel_access", { ...before, keyHashes });
      if (usable) setCookie(context, PROJECT_COOKIE, usable.project, { sameSite: "Lax" });
      return context.redirect(localPath(next), 303);
    })
    .post("/project", bodyLimit({ maxSize: 8192 }), async (context) => {
      // Only a preference: `authorize` passes over a project that the reader may not see.
      setCookie(context, PROJECT_COOKIE, String((await context.req.parseBody()).project), {
        sameSite: "Lax",
        maxAge: 365 * 24 * 3600,
      });
      return context.redirect("/", 303);
    })
    .post("/sign-out", (context) => {
      deleteCookie(context, "spanreel_access");
      return context.redirect("/sign-in", 303);
    })
    .get("/oidc", async (context) => {
      const oidc = await import("openid-client");
      const pending: Pending = {
        verifier: oidc.randomPKCECodeVerifier(),
        state: oidc.randomState(),
        next: localPath(context.req.query("next")),
      };
      const url = oidc.buildAuthorizationUrl(await provider(), {
        redirect_uri: redirectUri,
        scope: "openid email",
        state: pending.state,
        code_challenge: await oidc.calculatePKCECodeChallenge(pending.verifier),
        code_challenge_method: "S256",
      });
      await writeSealed(context, services, "spanreel_oidc", pending);
      return context.redirect(url.href);
    })
    .get("/oidc/callback", async (context) => {
      const pending = await readSealed<Pending>(context.env.incoming.headers, services, "spanreel_oidc");
      deleteCookie(context, "spanreel_oidc");
      const email = await emailFrom(context, pending).catch((error) =>
        log.warn({ reason: messageOf(error) }, "A sign-in failed"),
      );
      if (!email || !(await grantsFor({ email }, services)).everywhere)
        return refuse(context, "account", pending.next);
      await writeSealed(context, services, "spanreel_access", { email });
      return context.redirect(localPath(pending.next));
    });
}

function refuse(context: RequestContext, failed: "key" | "account", next: unknown): Response {
  return context.redirect(`/sign-in?${new URLSearchParams({ failed, next: localPath(next) })}`, 303);
}

/** Anything that is not a path on this server becomes its home page. */
function localPath(path: unknown): string {
  return typeof path === "string" && /^\/(?![/\\])[!-~]*$/.test(path) ? path : "/";
}
