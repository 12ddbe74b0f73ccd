import { hash, randomBytes } from "node:crypto";
import { FAIL_MODES, type FailMode, UserError } from "@spanreel/trace";
import { z } from "zod";
import { type AgentLimits, agentLimitsSchema } from "../alerts/limits.ts";
import type { Database } from "../database.ts";
import { type ScoreRule, scoreRulesSchema } from "../scores/condition.ts";
import type { Store } from "../store.ts";
import { storable } from "../text.ts";

export const DEFAULT_PROJECT = "default";
export const SCOPES = ["ingest", "read", "admin"] as const;
export type KeyScope = (typeof SCOPES)[number];

export const projectIdSchema = z
  .string()
  .regex(/^[a-z\d][a-z\d-]{0,39}$/, "expected up to 40 small letters, digits and hyphens");

export const projectSettingsSchema = z
  .strictObject({
    retentionDays: z.int().min(1).max(36_500).nullable(),
    webhookUrl: z
      .url({ protocol: /^https?$/ })
      .max(2000)
      .nullable(),
    rateLimits: z.partialRecord(z.enum(FAIL_MODES), z.number().min(0).lt(1)),
    agentLimits: agentLimitsSchema,
    scoreRules: scoreRulesSchema,
  })
  .partial();

export interface ProjectSettings {
  id: string;
  retentionDays: number | null;
  /** With its password hidden. */
  webhookUrl: string | null;
  webhookSecret: string | null;
  rateLimits: Partial<Record<FailMode, number>>;
  agentLimits: AgentLimits[];
  scoreRules: ScoreRule[];
}

export async function listProjects({ sql }: Database): Promise<string[]> {
  return (await sql<{ id: string }[]>`select id from projects order by id`).map(({ id }) => id);
}

/** False if it was there already. */
export async function createProject({ prisma }: Store, id: string): Promise<boolean> {
  return (await prisma.project.createMany({ data: { id }, skipDuplicates: true })).count > 0;
}

export async function getProject({ prisma }: Store, id: string): Promise<ProjectSettings> {
  const { retentionDays, webhookUrl, webhookSecret, rateLimits, agentLimits, scoreRules } =
    await prisma.project.findUniqueOrThrow({
      where: { id },
    });
  return {
    id,
    retentionDays,
    webhookUrl: webhookUrl && withoutPassword(webhookUrl),
    webhookSecret,
    rateLimits: rateLimits as ProjectSettings["rateLimits"],
    agentLimits: agentLimits as AgentLimits[],
    scoreRules: scoreRules as ScoreRule[],
  };
}

/** Some services take their token as the user's name, with no password. */
function withoutPassword(text: string): string {
  const url = new URL(text);
  if (!url.username && !url.password) return text;
  url[url.password ? "password" : "username"] = "***";
  return url.href;
}

/** A webhook is given its signing secret when it is first set. Sent back as it was shown, it keeps its password. */
export async function updateProject(
  store: Store,
  id: string,
  changes: z.output<typeof projectSettingsSchema>,
): Promise<ProjectSettings> {
  const before = await getProject(store, id);
  const webhookUrl = changes.webhookUrl === before.webhookUrl ? undefined : changes.webhookUrl;
  if (webhookUrl?.includes("***@"))
    throw new UserError("webhookUrl: a changed address needs its password again, in place of ***.");
  const webhookSecret = webhookUrl && (before.webhookSecret ?? `whsec_${randomBytes(24).toString("base64")}`);
  // A limit that is set, or given a new receiver, alerts afresh if it is passed.
  const ratesAbove =
    webhookUrl || changes.rateLimits || changes.agentLimits || changes.scoreRules ? [] : undefined;
  await store.prisma.project.update({
    where: { id },
    data: { ...changes, webhookUrl, webhookSecret, ratesAbove },
  });
  return getProject(store, id);
}

export interface ApiKey {
  id: string;
  name: string;
  scope: string;
  createdAt: Date;
}

const SHOWN = { id: true, name: true, scope: true, createdAt: true } as const;

export function hashOfKey(key: string): string {
  return hash("sha256", key);
}

/** This is the only time that the key itself is known. */
export async function createKey(
  { prisma }: Store,
  projectId: string,
  name: string,
  scope: KeyScope,
): Promise<ApiKey & { key: string }> {
  const id = randomBytes(4).toString("hex");
  const key = `spr_${id}_${randomBytes(24).toString("base64url")}`;
  return {
    ...(await prisma.apiKey.create({
      data: { id, projectId, name: storable(name), scope, hash: hashOfKey(key) },
      select: SHOWN,
    })),
    key,
  };
}

export function listKeys({ prisma }: Store, projectId: string): Promise<ApiKey[]> {
  return prisma.apiKey.findMany({ where: { projectId }, select: SHOWN, orderBy: { createdAt: "asc" } });
}

export async function revokeKey({ prisma }: Store, projectId: string, id: string): Promise<boolean> {
  return (await prisma.apiKey.deleteMany({ where: { projectId, id } })).count > 0;
}

export async function findKey(
  { sql }: Database,
  keyHash: string,
): Promise<{ name: string; project: string; scope: KeyScope } | undefined> {
  const [key] = await sql<[{ name: string; project: string; scope: KeyScope }?]>`
    select name, project, scope from api_keys where hash = ${keyHash}`;
  return key;
}

export async function hasAdminKey({ sql }: Database): Promise<boolean> {
  return (await sql`select from api_keys where scope = 'admin' limit 1`).count > 0;
}

/** Made by whichever server asks first. */
export async function cookieSecret({ sql }: Database): Promise<string> {
  const [{ value }] = await sql<[{ value: string }]>`
    insert into settings (name, value) values ('cookie-secret', ${randomBytes(32).toString("hex")})
    on conflict (name) do update set value = settings.value returning value`;
  return value;
}
