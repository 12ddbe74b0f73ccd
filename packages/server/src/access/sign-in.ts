import { hashOfKey } from "@spanreel/store/records/projects";
import {
  type Credentials,
  endSession,
  SESSION_SECONDS,
  startSession,
} from "@spanreel/store/records/sessions";
import { messageOf } from "@spanreel/trace";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { deleteCookie, getCookie } from "hono/cookie";
import { sealData, unsealData } from "iron-session";
import { notFound } from "../http-error.ts";
import type { Env, RequestContext, Services } from "../services.ts";
import { identityOf, personOf } from "./authorize.ts";
import { projectCookie, SESSION_COOKIE, setSecretCookie } from "./cookies.ts";
import type { Challenge, OidcClient } from "./oidc.ts";

/** The sign-in page has a message for each. */
type Failure = "key" | "account" | "expired" | "provider";

const CALLBACK = "/auth/oidc/callback";
const CHALLENGE_SECONDS = 600;

/** Each sign-in that is under way has a cookie of its own, so that two tabs do not spoil each other's. */
const challengeCookie = (state: string): string => `spanreel_oidc_${hashOfKey(state).slice(0, 16)}`;

/** Signing in and out of the web app, with a key or through an OpenID Connect provider. */
export function signInRoutes(services: Services): Hono<Env> {
  const { config, log, store } = services;
  const sealing = { password: services.cookieSecret, ttl: CHALLENGE_SECONDS };

  async function signOut(context: RequestContext): Promise<void> {
    const token = getCookie(context, SESSION_COOKIE);
    if (token) await endSession(store, token);
  }

  /** Takes the place of whatever this browser was signed in with. */
  async function signIn(context: RequestContext, credentials: Credentials): Promise<void> {
    await signOut(context);
    const value = await startSession(store, credentials);
    setSecretCookie(context, config, { name: SESSION_COOKIE, value, maxAge: SESSION_SECONDS });
  }

  /** Null if the provider failed, for a reason that is then in the log. */
  async function askProvider<Answer>(ask: (client: OidcClient) => Promise<Answer>): Promise<Answer | null> {
    if (!config.SPANREEL_OIDC_ISSUER) notFound("page");
    const { OidcClient } = await import("./oidc.ts");
    return ask(new OidcClient(config)).catch((error) => {
      const detail = error.error_description ?? error.error ?? error.cause?.message;
      log.warn({ reason: messageOf(error), detail }, "A sign-in failed");
      return null;
    });
  }

  return new Hono<Env>()
    .post("/key", bodyLimit({ maxSize: 8192 }), async (context) => {
      const { key, next } = await context.req.parseBody();
      const credentials = { keyHash: hashOfKey(String(key).trim()) };
      const identity = await identityOf(credentials, services);
      if (!identity || identity.scope === "ingest") return refuse(context, "key", next);
      await signIn(context, credentials);
      return context.redirect(localPath(next), 303);
    })
    .post("/project", bodyLimit({ maxSize: 8192 }), async (context) => {
      context.header("set-cookie", projectCookie(String((await context.req.parseBody()).project)));
      return context.redirect("/", 303);
    })
    .post("/sign-out", async (context) => {
      await signOut(context);
      deleteCookie(context, SESSION_COOKIE);
      return context.redirect("/sign-in", 303);
    })
    .get("/oidc", async (context) => {
      const next = localPath(context.req.query("next"));
      const begun = await askProvider((client) => client.begin());
      if (!begun) return refuse(context, "provider", next);
      const { url, ...challenge } = begun;
      setSecretCookie(context, config, {
        name: challengeCookie(challenge.state),
        value: await sealData({ ...challenge, next }, sealing),
        maxAge: CHALLENGE_SECONDS,
        path: CALLBACK,
      });
      return context.redirect(url);
    })
    .get("/oidc/callback", async (context) => {
      const sealed = deleteCookie(context, challengeCookie(context.req.query("state") ?? ""), {
        path: CALLBACK,
      });
      const { state, verifier, next }: Partial<Challenge & { next: string }> = await unsealData<object>(
        sealed ?? "",
        sealing,
      ).catch(() => ({}));
      if (!state || !verifier) return refuse(context, "expired", next);

      const addresses = await askProvider((client) =>
        client.finish(new URL(context.req.url).search, { state, verifier }),
      );
      if (!addresses) return refuse(context, "provider", next);
      const email = addresses.find((address) => personOf(address, config));
      if (!email) return refuse(context, "account", next);
      await signIn(context, { email });
      return context.redirect(localPath(next));
    });
}

function refuse(context: RequestContext, failed: Failure, next: unknown): Response {
  return context.redirect(`/sign-in?${new URLSearchParams({ failed, next: localPath(next) })}`, 303);
}

/** Anything that is not a path on this server becomes its home page. */
function localPath(path: unknown): string {
  return typeof path === "string" && /^\/(?![/\\])[!-~]*$/.test(path) ? path : "/";
}
