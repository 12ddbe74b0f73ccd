import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { ConnectionOptions } from "node:tls";
import { UserError } from "@spanreel/trace";
import type postgres from "postgres";

/** For each `sslmode`, the definite ones that libpq tries, in its order. */
const SSL_MODES = new Map([
  ["disable", ["disable"]],
  ["allow", ["disable", "require"]],
  ["prefer", ["require", "disable"]],
  ["require", ["require"]],
  ["verify-ca", ["verify-ca"]],
  ["verify-full", ["verify-full"]],
]);

const FROM_ENVIRONMENT = {
  sslmode: "PGSSLMODE",
  sslrootcert: "PGSSLROOTCERT",
  sslcert: "PGSSLCERT",
  sslkey: "PGSSLKEY",
};

/** These tune libpq or Prisma, and Postgres would refuse them as unknown settings. */
const FOR_OTHER_CLIENTS =
  /^(?:keepalives\w*|tcp_user_timeout|gssencmode|sslsni|sslcompression|fallback_application_name|pgbouncer|connection_limit|pool_timeout|statement_cache_size)$/;

/** Reads a URL as libpq does. Gives the URLs to try in turn, each of which says definitely whether to use TLS. */
export function urlsToTry(text: string, env: NodeJS.ProcessEnv = process.env): string[] {
  const [, base, query = ""] = /^(postgres(?:ql)?:\/\/[^?]*)(?:\?(.*))?$/s.exec(text.trim()) ?? [];
  if (!base)
    throw new UserError(
      "DATABASE_URL is not a Postgres URL. Write it like postgres://user:password@host:5432/name.",
    );

  // To libpq a plus sign is not a space.
  const params = new URLSearchParams(query.replaceAll("+", "%2B"));
  for (const name of [...params.keys()]) if (FOR_OTHER_CLIENTS.test(name)) params.delete(name);
  params.delete("schema", "public");
  if (params.has("ssl", "true")) params.set("sslmode", "require");
  params.delete("ssl");
  for (const [name, variable] of Object.entries(FROM_ENVIRONMENT))
    if (!params.has(name) && env[variable]) params.set(name, env[variable]);
  const usualRoot = join(homedir(), ".postgresql", "root.crt");
  if (!params.has("sslrootcert") && existsSync(usualRoot)) params.set("sslrootcert", usualRoot);

  const given = params.get("sslmode") ?? (params.has("sslrootcert", "system") ? "verify-full" : "prefer");
  const modes = SSL_MODES.get(given);
  if (!modes)
    throw new UserError(`DATABASE_URL: sslmode must be one of ${[...SSL_MODES.keys()].join(", ")}.`);
  return modes.map((mode) => {
    params.set("sslmode", mode);
    return `${base}?${params}`;
  });
}

interface PgSettings {
  host: string | undefined;
  port: number | undefined;
  user: string;
  password: Exclude<postgres.ParsedOptions["pass"], null> | undefined;
  database: string | undefined;
  ssl: false | ConnectionOptions;
  enableChannelBinding: boolean;
  application_name: string | undefined;
  options: string;
}

/** The settings that `postgres` has read from a URL, for `pg`, which would read the same URL otherwise. */
export function settingsForPg(parsed: postgres.ParsedOptions): PgSettings {
  const [host, ...otherHosts] = parsed.host;
  if (otherHosts.length > 0)
    throw new UserError("DATABASE_URL names several hosts, and Spanreel can use only one.");
  const { application_name, options, ...settings } = parsed.connection;
  const flags = Object.entries(settings).map(
    ([name, value]) => `-c ${name}=${String(value).replace(/[\\ ]/g, "\\$&")}`,
  );
  const tls = typeof parsed.ssl === "object" ? parsed.ssl : { rejectUnauthorized: parsed.ssl !== "require" };
  return {
    host,
    port: parsed.port[0],
    user: String(parsed.user),
    password: parsed.pass || undefined,
    database: parsed.database ?? undefined,
    ssl: parsed.ssl ? { host, ...tls } : false,
    enableChannelBinding: parsed.channel_binding !== "disable",
    application_name,
    options: [options, ...flags].filter(Boolean).join(" "),
  };
}
