import { hash } from "node:crypto";
import { chownSync, copyFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { environmentSchema, readEnvironment } from "@spanreel/server/config";
import { freePort } from "@spanreel/store/local/local-database";
import { openStore } from "@spanreel/store/open-store";
import { startDatabase } from "@spanreel/store/testing/database";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { spanreel } from "./testing/product.ts";
import { lacks, runServer, serverFolder } from "./testing/programs.ts";
import { query, sharedDatabase } from "./testing/shared-database.ts";
import { idOf, sendUntilTaken, traceOf } from "./testing/workload.ts";

const database = sharedDatabase();

/** Uses both drivers, and gives `works` or the reason why not. */
async function outcomeOf(url: string) {
  try {
    const { sql, prisma, close } = await openStore(url);
    await Promise.all([sql`select from projects`, prisma.project.count()]).finally(close);
    return "works";
  } catch (error) {
    return error.message;
  }
}

test.skipIf(lacks("openssl"))("both drivers read sslmode as libpq does", async () => {
  using files = serverFolder();
  using stranger = serverFolder();
  const secure = await startDatabase();
  onTestFinished(secure.stop);
  await secure.crash();
  const { uid, gid } = statSync(secure.path);
  for (const name of ["server.key", "server.crt"]) {
    copyFileSync(join(files.folder, name), join(secure.path, name));
    chownSync(join(secure.path, name), uid, gid);
  }
  writeFileSync(join(secure.path, "postgresql.auto.conf"), "ssl = on\n");
  writeFileSync(join(secure.path, "pg_hba.conf"), "hostssl all all 127.0.0.1/32 scram-sha-256\n");
  await secure.resume();

  const [byNumber, byName] = [secure.url, secure.url.replace("127.0.0.1", "localhost")];
  const root = `sslrootcert=${files.certificate}`;
  for (const [url, outcome] of [
    [byNumber, "works"],
    [`${byNumber}?sslmode=allow`, "works"],
    [`${byNumber}?sslmode=require&channel_binding=require&keepalives=1&schema=public`, "works"],
    [`${byNumber}?sslmode=verify-ca&${root}`, "works"],
    [`${byName}?sslmode=verify-full&${root}`, "works"],
    [`${database.cluster.url}?sslmode=prefer`, "works"],
    [`${byNumber}?sslmode=disable`, "no encryption"],
    [`${byNumber}?sslmode=verify-full&${root}`, "does not match"],
    [`${byName}?sslmode=verify-full`, "self-signed"],
    [`${byName}?sslmode=require&sslrootcert=${stranger.certificate}`, "self-signed"],
    [`${byName}?sslmode=verify-full&sslrootcert=missing.crt`, "missing.crt"],
    [`${byName}?sslmode=yes`, "sslmode must be one of"],
    [`${database.cluster.url}?sslmode=require`, "does not support SSL"],
  ])
    expect(await outcomeOf(url), url).toContain(outcome);
});

test.skipIf(lacks("pgbouncer", "openssl"))("it works behind PgBouncer in transaction mode", async () => {
  using files = serverFolder();
  const url = new URL(await database.cluster.another());
  const port = await freePort();
  const settings = `
[databases]
* = host=127.0.0.1 port=${url.port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = ${files.write("users.txt", `"${url.username}" "${url.password}"`)}
pool_mode = transaction
default_pool_size = 3
; Whatever a connection remembers is wiped after each transaction.
server_reset_query_always = 1
`;
  const asUser = process.getuid?.() === 0 ? ["--user", "nobody"] : [];
  await using _ = await runServer("pgbouncer", [...asUser, files.write("pgbouncer.ini", settings)], port);
  url.port = String(port);
  const server = await database.serve({ DATABASE_URL: url.href });

  const halves = Array.from({ length: 40 }, (_, n) => traceOf(n, { loops: true })).flatMap((spans) => [
    spans.slice(10),
    spans.slice(0, 10),
  ]);
  await Promise.all(halves.map((spans) => sendUntilTaken(() => server.url, spans)));
  await server.api("POST", "/keys", { name: "pooled", scope: "read" });
  await server.api("DELETE", `/traces/${idOf(0)}`);
  expect((await spanreel(["reanalyze"], server)).code).toBe(0);
  expect((await server.get("/incidents")).incidents).toMatchObject([{ count: 39 }]);
  for (const path of ["/", "/traces", `/traces/${idOf(1)}`, "/settings"])
    expect((await fetch(server.url + path)).status, path).toBe(200);
  await server.stop();
  expect(server.log()).toBe("");
});

test("a database that was set up from a checkout with CRLF opens", async () => {
  const databaseUrl = await database.cluster.another();
  await outcomeOf(databaseUrl);
  const name = "20261225000000_init";
  const checksum = hash(
    "sha256",
    readFileSync(`prisma/migrations/${name}/migration.sql`, "utf8").replaceAll("\n", "\r\n"),
  );
  await query(
    { databaseUrl },
    (sql) => sql`update _prisma_migrations set checksum = ${checksum} where migration_name = ${name}`,
  );
  expect(await outcomeOf(databaseUrl)).toBe("works");
});

test("the variables that Kubernetes sets for a service are not taken for settings", () => {
  const links = { SPANREEL_PORT: "tcp://10.0.0.7:4318", SPANREEL_GRPC_PORT: "tcp://10.0.0.8:4317" };
  expect(readEnvironment(links)).toEqual(readEnvironment({}));
});

test("Compose passes on every setting that the image does not fix", () => {
  const { environment } = parse(readFileSync("docker-compose.yml", "utf8")).services.spanreel;
  expect(Object.keys(environmentSchema.shape).filter((name) => !(name in environment))).toEqual([
    "SPANREEL_ROLE",
    "SPANREEL_PORT",
    "SPANREEL_GRPC_PORT",
    "SPANREEL_HOST",
    "SPANREEL_DATA_DIR",
  ]);
});
