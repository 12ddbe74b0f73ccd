import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { request } from "node:http";
import { dirname } from "node:path";
import { text } from "node:stream/consumers";
import { beforeAll, expect, test } from "vitest";
import { CITUS, query, sharedDatabase } from "./testing/shared-database.ts";
import { idOf, protobuf, traceOf } from "./testing/workload.ts";

const database = sharedDatabase();
const ADMIN_KEY = "an-admin-key-for-this-test";
const SECRET = "confidential";
const keys = {};
const ids = { trace: idOf(SECRET), replay: randomUUID() };
let server: Awaited<ReturnType<typeof database.serve>>;

const bearer = (key) => (key ? { authorization: `Bearer ${key}` } : {});
const ask = (method, path, headers, body = "{}") =>
  fetch(server.url + path, {
    method,
    redirect: "manual",
    headers: { "content-type": "application/json", ...headers },
    body: method === "GET" ? null : body,
  });

beforeAll(async () => {
  server = await database.serve({ SPANREEL_ADMIN_KEY: ADMIN_KEY }, "--golden-sets", "golden-sets");
  await server.api("POST", "/projects", { id: "other" });
  for (const scope of ["ingest", "read", "admin"])
    keys[scope] = (await server.api("POST", "/keys", { name: `${SECRET} ${scope}`, scope })).key;
  keys.other = (
    await server.api("POST", "/keys", { name: "other", scope: "admin" }, { "x-spanreel-project": "other" })
  ).key;
  await server.post(
    protobuf(traceOf(SECRET, { loops: true, attributes: { "gen_ai.conversation.id": "talk" } })),
    bearer(keys.ingest),
  );
  await server.settled();
  ids.incident = (await server.get("/incidents")).incidents[0].id;
  const tally = { error: 0, failed: 0, flaky: 0, diverged: 0, stale: 0, known: 0, passed: 0 };
  await server.api("POST", "/replays", {
    id: ids.replay,
    kind: "replay",
    origin: "ci",
    set: SECRET,
    branch: null,
    commit: null,
    model: null,
    report: { tally, userCode: true },
  });
});

/** A path with the ids of things that the project `default` really has. */
function filled(path: string) {
  const id = path.startsWith("/incidents")
    ? ids.incident
    : path.startsWith("/replay")
      ? ids.replay
      : path.startsWith("/keys")
        ? keys.read.split("_")[1]
        : ids.trace;
  const values = { id, subject: "run", note: randomUUID(), set: "healthy", name: "two-orders" };
  return path.replace(/[{[](\w+)[}\]]/g, (_, name) => values[name]);
}

test("every route refuses no key, the wrong scope and another project's key", async () => {
  const { paths } = await server.get("/openapi.json");
  // A regular expression's flags would make its pattern match nothing.
  expect(JSON.stringify(paths)).not.toMatch(/\$\/[a-z]+"/);
  const documented = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { security }]) => ({
      method: method.toUpperCase(),
      path: `/api/v1${filled(path)}`,
      needs: security[0]?.key[0],
      isOwned: path.includes("{"),
    })),
  );
  const others = [
    ["POST", "/v1/traces", "ingest"],
    ["POST", "/v1/logs", "ingest"],
    ["GET", "/metrics", "read"],
  ].map(([method, path, needs]) => ({ method, path, needs }));
  expect(documented.filter(({ needs }) => !needs).map(({ path }) => path)).toEqual(["/api/v1/health"]);

  for (const { method, path, needs, isOwned } of [...documented, ...others].filter((route) => route.needs)) {
    const status = async (key, more = {}) => (await ask(method, path, { ...bearer(key), ...more })).status;
    expect([await status(null), await status("spr_0_wrong")], `${method} ${path}`).toEqual([401, 401]);
    for (const scope of ["ingest", "read", ...(needs === "operator" ? ["admin"] : [])].filter(
      (one) => one !== needs,
    )) {
      expect(await status(keys[scope]), `${scope}: ${method} ${path}`).toBe(403);
    }
    expect(await status(keys.other, { "x-spanreel-project": "default" }), `${method} ${path}`).toBe(403);

    const body = JSON.stringify(
      path.includes("scores")
        ? { a: 1 }
        : path.endsWith("cases")
          ? []
          : { verdict: "right", text: "x", status: "muted" },
    );
    const foreign = await ask(method, path, bearer(keys.other), body);
    expect(await foreign.text(), `${method} ${path}`).not.toContain(SECRET);
    // Scores may come before their trace, so the other project simply keeps these for a trace of its own.
    if (isOwned && !path.endsWith("/scores"))
      expect([400, 403, 404], `${method} ${path}`).toContain(foreign.status);
  }
  await server.settled();
  expect((await server.get("/incidents")).incidents).toMatchObject([{ status: "open", count: 1 }]);
  expect((await server.get(`/traces/${ids.trace}`)).scores).toEqual({});
});

test("and so does every page", async () => {
  const files = readdirSync("apps/web/src/app", { recursive: true }).filter((file) =>
    /(?:page\.tsx|route\.ts)$/.test(file),
  );
  // `after` ends the review queue, which would otherwise lead on to a trace.
  const query = `?id=talk&step=0&q=job&after=${ids.trace}&a=${ids.trace}&b=${ids.trace}`;
  const forged = {
    "x-spanreel-viewer": JSON.stringify({ project: "default", projects: [], isAdmin: true }),
    cookie: "spanreel_project=default",
  };
  for (const path of files
    .map((file) => filled(`/${dirname(file)}`.replace(/^\/\.$/, "/")))
    .filter((one) => one !== "/sign-in")) {
    const get = (key, more = {}) => ask("GET", path + query, { ...bearer(key), ...more });
    expect((await get(keys.read)).status, path).toBe(path.endsWith("/edit") ? 307 : 200);
    expect((await get(null, forged)).headers.get("location"), path).toMatch(/^\/sign-in/);
    expect((await get(keys.ingest)).status, path).toBe(403);
    expect(await (await get(keys.other, forged)).text(), path).not.toMatch(/confidential|A-1003/);
    expect((await ask("POST", path, { ...bearer(keys.admin), "next-action": "x" })).status, path).toBe(404);
  }
  expect(await (await ask("GET", "/settings", bearer(keys.read))).text()).not.toContain(`${SECRET} admin`);
});

test("the icon needs no key, even at the address that a browser guesses", async () => {
  const location = (await ask("GET", "/favicon.ico", {})).headers.get("location");
  expect((await ask("GET", location, {})).headers.get("content-type")).toBe("image/svg+xml");
});

test("a sign-in lasts until its key is revoked, and never leads off the site", async () => {
  const { id, key } = await server.api("POST", "/keys", { name: "short", scope: "read" });
  const signIn = (given) =>
    fetch(`${server.url}/auth/key`, {
      method: "POST",
      redirect: "manual",
      body: new URLSearchParams({ key: given, next: "//evil.example" }),
    });
  expect((await signIn(keys.ingest)).headers.get("location")).toContain("failed=key");
  const { headers } = await signIn(key);
  expect(headers.get("location")).toBe("/");
  const cookie = headers.getSetCookie()[0].split(";")[0];
  expect((await ask("GET", "/api/v1/stats", { cookie })).status).toBe(200);
  await server.api("DELETE", `/keys/${id}`);
  expect((await ask("GET", "/api/v1/stats", { cookie })).status).toBe(401);
});

test("signing out ends the session, and a second key takes the place of the first", async () => {
  const post = async (path, cookie, fields = {}) => {
    const options = {
      method: "POST",
      redirect: "manual",
      headers: { cookie },
      body: new URLSearchParams(fields),
    };
    return (await fetch(server.url + path, options)).headers.getSetCookie()[0].split(";")[0];
  };
  const projectsOf = async (cookie) =>
    (await (await ask("GET", "/api/v1/projects", { cookie })).json()).projects;
  const first = await post("/auth/key", "", { key: keys.read });
  const second = await post("/auth/key", first, { key: keys.other });
  expect([await projectsOf(first), await projectsOf(second)]).toEqual([undefined, ["other"]]);
  expect(await (await ask("GET", "/traces", { cookie: second })).text()).toContain("Signed in as other");
  await post("/auth/sign-out", second);
  expect(await projectsOf(second)).toBeUndefined();
});

const ACCEPTED = 'spanreel_accepted_total{signal="traces"} 20';
async function metricsFor(key) {
  const reply = await ask("GET", "/metrics", bearer(key));
  return `${reply.status} ${await reply.text()}`;
}

test("the metrics are those of the key's own project", async () => {
  expect(await metricsFor(keys.read)).toContain(ACCEPTED);
  expect(await metricsFor(keys.other)).not.toContain(ACCEPTED);
});

test.skipIf(CITUS)("the metrics and the pages say when the database is down", async () => {
  await database.cluster.crash();
  const [own, all] = await Promise.all([keys.other, ADMIN_KEY].map(metricsFor));
  const page = await ask("GET", "/traces", { ...bearer(keys.read), accept: "text/html" }).finally(
    database.cluster.resume,
  );
  for (const metrics of [own, all]) expect(metrics).toMatch(/^200 .*spanreel_database_up 0/s);
  expect([own.includes(ACCEPTED), all.includes(ACCEPTED)]).toEqual([false, true]);
  expect([page.status, await page.text()]).toEqual([503, expect.stringContaining("<p>The database is down")]);
});

test("a trace that is in flight while its project is deleted is not kept", async () => {
  await expect.poll(() => server.api("POST", "/projects", { id: "doomed" })).toBeNull();
  const doomed = { "x-spanreel-project": "doomed" };
  const headers = {
    ...doomed,
    ...bearer(ADMIN_KEY),
    "content-type": "application/x-protobuf",
    expect: "100-continue",
  };
  const upload = request(`${server.url}/v1/traces`, { method: "POST", headers });
  const reply = once(upload, "response");
  await once(upload, "continue");
  await server.api("DELETE", "/project?confirm=doomed", undefined, doomed);
  upload.end(protobuf(traceOf("in flight")));
  expect(await text((await reply)[0])).toContain("has been deleted");
  for (const table of ["traces", "bundles", "spans"])
    expect(
      await query(server, (sql) => sql`select from ${sql(table)} where project = 'doomed'`),
    ).toHaveLength(0);
});
