import { randomBytes } from "node:crypto";
import type { Store } from "../store.ts";
import { hashOfKey } from "./projects.ts";

export const SESSION_SECONDS = 14 * 24 * 3600;

/** What someone has signed in with. It is checked again on each request, so that revoking takes effect at once. */
export interface Credentials {
  keyHash?: string | null;
  email?: string | null;
}

/** Gives the token for the browser's cookie. Only its hash is stored. */
export async function startSession({ prisma }: Store, credentials: Credentials): Promise<string> {
  await prisma.session.deleteMany({ where: { expiresAt: { lt: new Date() } } });
  const token = randomBytes(32).toString("base64url");
  const expiresAt = new Date(Date.now() + SESSION_SECONDS * 1000);
  await prisma.session.create({ data: { ...credentials, hash: hashOfKey(token), expiresAt } });
  return token;
}

export async function findSession({ sql }: Store, token: string): Promise<Credentials | undefined> {
  const [session] = await sql<Credentials[]>`
    select key_hash as "keyHash", email from sessions where hash = ${hashOfKey(token)} and expires_at > now()`;
  return session;
}

export async function endSession({ prisma }: Store, token: string): Promise<void> {
  await prisma.session.deleteMany({ where: { hash: hashOfKey(token) } });
}
