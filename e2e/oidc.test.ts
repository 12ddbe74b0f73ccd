import { generateKeyPairSync, sign } from "node:crypto";
import { readFileSync } from "node:fs";
import { listen, sendJson } from "@spanreel/models/serving/loopback";
import { freePort } from "@spanreel/store/local/local-database";
import Provider from "oidc-provider";
import { expect, onTestFinished, test } from "vitest";
import { lacksBrowser, launchBrowser } from "./testing/browser.ts";
import { exec, project } from "./testing/product.ts";
import { lacks, runServer, serverFolder } from "./testing/programs.ts";
import { sharedDatabase } from "./testing/shared-database.ts";

const database = sharedDatabase();
const CLIENT = {
  SPANREEL_OIDC_CLIENT_ID: "app",
  SPANREEL_OIDC_CLIENT_SECRET: "a secret+/with:signs",
  SPANREEL_OIDC_ADMINS: "root@team.example",
  SPANREEL_OIDC_READERS: "@team.example",
};

/** A real provider. It gives an address only through UserInfo, and wants the client's secret in a header. */
async function realProvider(callback: string) {
  const site = await listen(async (request, response) => {
    // Its own pages would load a font from the web.
    if (request.url.startsWith("/interaction/")) {
      const accountId = new URL(request.url, site.url).searchParams.get("login");
      if (!accountId)
        return void response.setHeader("content-type", "text/html").end("<form><input name=login></form>");
      const grant = new provider.Grant({ accountId, clientId: "app" });
      grant.addOIDCScope("openid email");
      return provider.interactionFinished(request, response, {
        login: { accountId },
        consent: { grantId: await grant.save() },
      });
    }
    if (request.url === "/token" && !request.headers.authorization)
      return sendJson(response, 401, { error: "invalid_client" });
    await provider.callback()(request, response);
  });
  const provider = new Provider(site.url, {
    clients: [
      { client_id: "app", client_secret: CLIENT.SPANREEL_OIDC_CLIENT_SECRET, redirect_uris: [callback] },
    ],
    claims: { email: ["email", "email_verified"] },
    features: { devInteractions: { enabled: false } },
    findAccount: (_, email) => ({
      accountId: email,
      claims: () => ({ sub: email, email, email_verified: true }),
    }),
  });
  onTestFinished(site.close);
  return site;
}

/** The docs' own configuration, with this test's ports and certificate. */
function nginxSettings(files, port: number, { url, grpcUrl }) {
  const site = /```nginx\n(.*?)```/s
    .exec(readFileSync("docs/access.md", "utf8"))[1]
    .replace("443", `127.0.0.1:${port}`)
    .replace("127.0.0.1:4318", new URL(url).host)
    .replace("127.0.0.1:4317", new URL(grpcUrl).host)
    .replace(/\/etc\S+\.crt/, files.certificate)
    .replace(/\/etc\S+\.key/, files.key);
  const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (name) => `${name}_temp_path ${files.folder};`,
  );
  return `daemon off; master_process off; pid ${files.folder}/pid; events {} http { access_log off; ${folders.join(" ")} ${site} }`;
}

const EXPORTER = `
  import { trace } from "@opentelemetry/api";
  import { NodeSDK } from "@opentelemetry/sdk-node";
  const sdk = new NodeSDK();
  sdk.start();
  trace.getTracer("test").startSpan("work", { attributes: { large: "x ".repeat(1e6) } }).end();
  await sdk.shutdown();`;

test.skipIf(lacksBrowser() || lacks("nginx", "openssl"))(
  "behind nginx with TLS, two tabs sign in at once through a real provider, and exporters reach both protocols",
  async () => {
    using files = serverFolder();
    const port = await freePort();
    const origin = `https://localhost:${port}`;
    const provider = await realProvider(`${origin}/auth/oidc/callback`);
    const server = await database.serve({
      ...CLIENT,
      SPANREEL_OIDC_ISSUER: provider.url,
      SPANREEL_PUBLIC_URL: origin,
    });
    const settings = files.write("nginx.conf", nginxSettings(files, port, server));
    await using _ = await runServer("nginx", ["-e", "stderr", "-c", settings], port);
    await using browser = await launchBrowser();
    const context = await browser.newContext({ ignoreHTTPSErrors: true });

    const tabs = new Map([
      ["/traces", await context.newPage()],
      ["/settings", await context.newPage()],
    ]);
    for (const [path, tab] of tabs) {
      await tab.goto(origin + path);
      await tab.getByText("Continue with single sign-on").click();
      await tab.locator("[name=login]").fill("root@team.example");
    }
    for (const [path, tab] of tabs) {
      await tab.keyboard.press("Enter");
      await tab.waitForURL(`${origin}${path}?project=default`);
      await tab.getByTitle("Signed in as root@team.example").waitFor();
    }
    expect((await context.cookies(origin)).find(({ name }) => name === "spanreel_access")).toMatchObject({
      secure: true,
      httpOnly: true,
    });

    const api = async (path, data) =>
      (
        await context.request.fetch(`${origin}/api/v1${path}`, {
          method: data ? "POST" : "GET",
          data,
          headers: { origin },
        })
      ).json();
    const { key } = await api("/keys", { name: "exporter", scope: "ingest" });
    using user = project({ "exporter.mjs": EXPORTER });
    for (const protocol of ["grpc", "http/protobuf"]) {
      await exec(process.execPath, [user.path("exporter.mjs")], {
        env: {
          OTEL_EXPORTER_OTLP_PROTOCOL: protocol,
          OTEL_EXPORTER_OTLP_ENDPOINT: origin,
          OTEL_EXPORTER_OTLP_CERTIFICATE: files.certificate,
          OTEL_EXPORTER_OTLP_HEADERS: `authorization=Bearer%20${key}`,
          OTEL_METRICS_EXPORTER: "none",
        },
      });
    }
    expect((await api("/stats")).traces).toBe(2);

    await provider.close();
    const [tab] = tabs.values();
    await tab.getByLabel("Sign out").click();
    await tab.getByText("Continue with single sign-on").click();
    await tab.getByText("Single sign-on failed").waitFor();
  },
);

test("only addresses that are listed and vouched for get in, from tokens shaped like Entra's too", async () => {
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  let claims = {};
  const provider = await listen(async ({ url }, response) => {
    if (url.includes(".well-known"))
      return sendJson(response, 200, {
        issuer,
        authorization_endpoint: `${issuer}authorize`,
        token_endpoint: `${issuer}token`,
      });
    const now = Math.floor(Date.now() / 1000);
    const unsigned = [
      { alg: "RS256" },
      { iss: issuer, aud: "app", sub: "1", iat: now, exp: now + 60, ...claims },
    ]
      .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
      .join(".");
    const signature = sign("sha256", Buffer.from(unsigned), privateKey).toString("base64url");
    sendJson(response, 200, {
      access_token: "a",
      token_type: "bearer",
      id_token: `${unsigned}.${signature}`,
    });
  });
  onTestFinished(provider.close);
  // Its last slash is part of its name.
  const issuer = `${provider.url}/our-tenant/`;
  const { url } = await database.serve({
    ...CLIENT,
    SPANREEL_OIDC_ISSUER: issuer,
    SPANREEL_PUBLIC_URL: "https://traces.example",
  });
  const cookiesOf = ({ headers }) => ({
    cookie: headers
      .getSetCookie()
      .map((cookie) => cookie.split(";")[0])
      .join("; "),
  });

  async function roleFor(given) {
    claims = given;
    const away = await fetch(`${url}/auth/oidc`, { redirect: "manual" });
    const state = new URL(away.headers.get("location")).searchParams.get("state");
    const back = await fetch(`${url}/auth/oidc/callback?code=c&state=${state}`, {
      redirect: "manual",
      headers: cookiesOf(away),
    });
    const may = async (path) => (await fetch(`${url}/api/v1/${path}`, { headers: cookiesOf(back) })).ok;
    return (await may("keys")) ? "admin" : (await may("stats")) ? "reader" : "nobody";
  }
  const email = "root@team.example";
  for (const [given, role] of [
    [{ email, email_verified: true }, "admin"],
    [{ email: "dev@team.example", email_verified: "true" }, "reader"],
    [{ email, email_verified: false }, "nobody"],
    [{ email }, "nobody"],
    [{ email: "dev@other-team.example", email_verified: true }, "nobody"],
    [{ email, tid: "our-tenant" }, "admin"],
    [{ preferred_username: "Dev@team.example", tid: "our-tenant" }, "reader"],
    [{ email, tid: "our-tenant", idp: "https://elsewhere.example" }, "nobody"],
    [{ email, preferred_username: email, tid: "their-tenant" }, "nobody"],
    [{ email, xms_edov: true, tid: "their-tenant" }, "admin"],
  ])
    expect(await roleFor(given), JSON.stringify(given)).toBe(role);

  const stray = await fetch(`${url}/auth/oidc/callback?code=c&state=unknown`);
  expect(await stray.text()).toContain("That sign-in took too long");
});
