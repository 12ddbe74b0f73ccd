import { existsSync, statSync } from "node:fs";
import { isIP } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Settings } from "@spanreel/detect";
import { type PriceOverrides, parseGiven, UserError } from "@spanreel/trace";
import { z } from "zod";

const webUrl = z.url({ protocol: /^https?$/ }).transform((url) => url.replace(/\/+$/, ""));
const port = z.coerce.number().int().min(0).max(65_535);
const folder = z
  .string()
  .refine((path) => !existsSync(path) || statSync(path).isDirectory(), "this is a file, not a folder");
const list = z.string().transform((text) =>
  text
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean),
);

/** docs/configuration.md has the same in a table, and a test holds the two together. */
export const environmentSchema = z.object({
  DATABASE_URL: z.string().optional(),
  SPANREEL_ROLE: z.enum(["ingest", "worker", "web"]).optional(),
  SPANREEL_PORT: port.default(4318),
  SPANREEL_GRPC_PORT: z.union([z.literal("off"), port], { error: "expected a port, or off" }).optional(),
  SPANREEL_HOST: z.string().default("127.0.0.1"),
  SPANREEL_DATA_DIR: folder.default(() => join(homedir(), ".spanreel")),
  SPANREEL_GOLDEN_SETS: folder.optional(),
  SPANREEL_PUBLIC_URL: webUrl.optional(),
  SPANREEL_ADMIN_KEY: z.string().min(20).optional(),
  SPANREEL_OIDC_ISSUER: webUrl.optional(),
  SPANREEL_OIDC_CLIENT_ID: z.string().optional(),
  SPANREEL_OIDC_CLIENT_SECRET: z.string().optional(),
  SPANREEL_OIDC_READERS: list.default([]),
  SPANREEL_OIDC_ADMINS: list.default([]),
  SPANREEL_WEBHOOK_ADDRESSES: z.enum(["any", "public"]).default("any"),
  SPANREEL_REDACT: z.enum(["off", "secrets", "personal"]).default("off"),
  SPANREEL_JUDGE: z.string().optional(),
  SPANREEL_JUDGE_SAMPLE: z.coerce.number().gt(0).max(1).default(0.05),
  SPANREEL_JUDGE_DAILY_USD: z.coerce.number().positive().default(1),
  SPANREEL_LOG_LEVEL: z.enum(["debug", "info", "warn", "error", "silent"]).default("info"),
});

export type Environment = z.output<typeof environmentSchema>;

export interface ServerConfig extends Environment {
  settings?: Settings;
  prices?: PriceOverrides;
  /** Where they came from, for the replays that the server starts. */
  pricesFile?: string;
}

/** An empty variable counts as unset, as a compose file leaves it. */
export function readEnvironment(variables: Record<string, string | undefined>): Environment {
  const given = Object.fromEntries(
    Object.entries(variables).filter(([name, value]) => value && !isServiceLink(name, value)),
  );
  const data = parseGiven(environmentSchema, given);

  if (data.SPANREEL_ROLE && !data.DATABASE_URL)
    throw new UserError(
      "A server with one role shares a database with the others, so it needs DATABASE_URL.",
    );
  if (data.SPANREEL_OIDC_ISSUER) {
    const needed = [
      "SPANREEL_OIDC_CLIENT_ID",
      "SPANREEL_OIDC_CLIENT_SECRET",
      "SPANREEL_PUBLIC_URL",
      "SPANREEL_OIDC_ADMINS",
    ];
    const missing = needed.filter((name) => !given[name]);
    if (missing.length > 0) throw new UserError(`SPANREEL_OIDC_ISSUER needs ${missing.join(", ")} as well.`);
  }
  return data;
}

/** Kubernetes tells a pod of the service `spanreel` as `SPANREEL_PORT=tcp://10.0.0.1:4318`, which is no setting. */
function isServiceLink(name: string, value: string): boolean {
  return name.endsWith("_PORT") && value.startsWith("tcp://");
}

export type Role = NonNullable<Environment["SPANREEL_ROLE"]>;

/** A server that was given no role has them all. */
export function hasRole({ SPANREEL_ROLE: own }: Environment, ...roles: Role[]): boolean {
  return own === undefined || roles.includes(own);
}

export function isLoopback(host: string): boolean {
  const name = host.toLowerCase().replace(/^\[|\]$/g, "");
  return name === "localhost" || name === "::1" || (isIP(name) === 4 && name.startsWith("127."));
}

/** Whether others can reach the server, directly or through a proxy, so that it must know who is asking. */
export function isShared(config: Environment): boolean {
  const { SPANREEL_HOST, SPANREEL_PUBLIC_URL, SPANREEL_ADMIN_KEY, SPANREEL_OIDC_ISSUER } = config;
  const isProxied = SPANREEL_PUBLIC_URL !== undefined && !isLoopback(new URL(SPANREEL_PUBLIC_URL).hostname);
  return !isLoopback(SPANREEL_HOST) || isProxied || Boolean(SPANREEL_ADMIN_KEY ?? SPANREEL_OIDC_ISSUER);
}
