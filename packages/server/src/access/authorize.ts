import type { IncomingHttpHeaders } from "node:http";
import {
  DEFAULT_PROJECT,
  findKey,
  hashOfKey,
  type KeyScope,
  listProjects,
} from "@spanreel/store/records/projects";
import { type Credentials, findSession } from "@spanreel/store/records/sessions";
import type { Viewer } from "@spanreel/store/store";
import { type Environment, isShared } from "../config.ts";
import { HttpError } from "../http-error.ts";
import type { Services } from "../services.ts";
import { PROJECT_COOKIE, readCookie, SESSION_COOKIE } from "./cookies.ts";

/** `operator` is more than any project's key gives: the admin key, an OIDC admin, or anyone on an unshared server. */
export type Need = KeyScope | "operator";

export const PROJECT_HEADER = "x-spanreel-project";
const KEY_PREFIX = "spr_";

/** Who is asking, and what they may do. */
export interface Identity {
  /** An address, or the name of a key. */
  name: string;
  scope: KeyScope;
  /** Null if the scope holds in every project. */
  project: string | null;
}

/** Who is asking, and in which project. Throws unless they may do what needs `need` there. */
export async function authorize(
  headers: IncomingHttpHeaders,
  services: Services,
  need: Need,
): Promise<Viewer> {
  const identity = await identify(headers, services);
  const named = headers[PROJECT_HEADER]?.toString();
  const preferred = named ?? readCookie(headers, PROJECT_COOKIE);
  // The common case, an exporter on loopback, costs no query.
  const needsList = identity.project === null && (preferred !== undefined || need !== "ingest");
  const projects = needsList ? await listProjects(services.store) : [identity.project ?? DEFAULT_PROJECT];
  if (named !== undefined && !projects.includes(named))
    throw new HttpError(403, "There is no such project, or this key is another's.");
  const project =
    [preferred, DEFAULT_PROJECT].find((id) => id && projects.includes(id)) ?? projects[0] ?? DEFAULT_PROJECT;

  requireThat(identity, need);
  const isAdmin = identity.scope === "admin";
  const isOperator = isAdmin && identity.project === null;
  return { name: identity.name, project, projects, isAdmin, isOperator, isShared: isShared(services.config) };
}

/** The projects that the caller may read. Unlike `authorize`, it needs no database to know the admin key. */
export async function readableProjects(
  headers: IncomingHttpHeaders,
  services: Services,
): Promise<string[] | "all"> {
  if ((await identify(headers, services)).project === null) return "all";
  return (await authorize(headers, services, "read")).projects;
}

function requireThat({ scope, project }: Identity, need: Need): void {
  if (need === "operator" && (scope !== "admin" || project !== null))
    throw new HttpError(403, "This needs the server's admin key.");
  if (scope !== "admin" && scope !== need)
    throw new HttpError(403, `This needs a key with the scope ${need}.`);
}

async function identify(headers: IncomingHttpHeaders, services: Services): Promise<Identity> {
  const key = /^Bearer\s+(\S+)\s*$/i.exec(headers.authorization ?? "")?.[1];
  // An exporter that was set up for another backend may still send that one's token.
  if (!isShared(services.config) && !key?.startsWith(KEY_PREFIX))
    return { name: "", scope: "admin", project: null };

  const token = readCookie(headers, SESSION_COOKIE);
  const credentials = key ? { keyHash: hashOfKey(key) } : token && (await findSession(services.store, token));
  const identity = credentials && (await identityOf(credentials, services));
  if (!identity) throw new HttpError(401, "This needs a valid API key, as `Authorization: Bearer KEY`.");
  return identity;
}

export async function identityOf(
  { keyHash, email }: Credentials,
  { config, store }: Services,
): Promise<Identity | undefined> {
  if (email) return personOf(email, config);
  if (config.SPANREEL_ADMIN_KEY && keyHash === hashOfKey(config.SPANREEL_ADMIN_KEY))
    return { name: "Admin key", scope: "admin", project: null };
  return keyHash ? findKey(store, keyHash) : undefined;
}

/** An entry of either list is an address, or `@` and a domain. */
export function personOf(email: string, config: Environment): Identity | undefined {
  const matches = (entry: string): boolean =>
    entry.startsWith("@") ? email.endsWith(entry) : email === entry;
  if (config.SPANREEL_OIDC_ADMINS.some(matches)) return { name: email, scope: "admin", project: null };
  if (config.SPANREEL_OIDC_READERS.some(matches)) return { name: email, scope: "read", project: null };
  return undefined;
}
