import type { IncomingHttpHeaders } from "node:http";
import {
  DEFAULT_PROJECT,
  findKeys,
  hashOfKey,
  type KeyScope,
  listProjects,
} from "@spanreel/store/records/projects";
import type { Viewer } from "@spanreel/store/store";
import { type Environment, isShared } from "../config.ts";
import { HttpError } from "../http-error.ts";
import type { Services } from "../services.ts";
import { type Credentials, PROJECT_COOKIE, readCookie, readSealed } from "./cookies.ts";

/** `operator` is more than any project's key gives: the admin key, an OIDC admin, or anyone on an unshared server. */
export type Need = KeyScope | "operator";

const PROJECT_HEADER = "x-spanreel-project";
const KEY_PREFIX = "spr_";

/** What some credentials allow: in every project, and in particular ones. */
export interface Grants {
  everywhere: "admin" | "read" | null;
  keys: { project: string; scope: KeyScope }[];
}

/** Who is asking, and in which project. Throws unless they may do what needs `need` there. */
export async function authorize(
  headers: IncomingHttpHeaders,
  services: Services,
  need: Need,
): Promise<Viewer> {
  const { everywhere, keys } = await identify(headers, services);

  const named = headers[PROJECT_HEADER]?.toString();
  const preferred = named ?? readCookie(headers, PROJECT_COOKIE);
  // The common case, an exporter on loopback, costs no query.
  const needsList = everywhere && (preferred !== undefined || need !== "ingest");
  const projects = needsList
    ? await listProjects(services.store)
    : everywhere
      ? [DEFAULT_PROJECT]
      : [...new Set(keys.map((key) => key.project))];
  if (named !== undefined && !projects.includes(named))
    throw new HttpError(403, "There is no such project, or this key is another's.");
  const project =
    [preferred, DEFAULT_PROJECT].find((id) => id && projects.includes(id)) ?? projects[0] ?? DEFAULT_PROJECT;

  const scopes = [everywhere, ...keys.filter((key) => key.project === project).map(({ scope }) => scope)];
  const [isOperator, isAdmin] = [everywhere === "admin", scopes.includes("admin")];
  if (need === "operator" && !isOperator) throw new HttpError(403, "This needs the server's admin key.");
  if (need !== "operator" && !isAdmin && !scopes.includes(need))
    throw new HttpError(403, `This needs a key with the scope ${need}.`);
  return { project, projects, isAdmin, isOperator, isShared: isShared(services.config) };
}

/** The projects that the caller may read. Unlike `authorize`, it needs no database to know the admin key. */
export async function readableProjects(
  headers: IncomingHttpHeaders,
  services: Services,
): Promise<string[] | "all"> {
  const { everywhere } = await identify(headers, services);
  return everywhere ? "all" : (await authorize(headers, services, "read")).projects;
}

async function identify(headers: IncomingHttpHeaders, services: Services): Promise<Grants> {
  const grants = await grantsOf(headers, services);
  if (grants.everywhere || grants.keys.length > 0) return grants;
  throw new HttpError(401, "This needs a valid API key, as `Authorization: Bearer KEY`.");
}

async function grantsOf(headers: IncomingHttpHeaders, services: Services): Promise<Grants> {
  const key = /^Bearer\s+(\S+)\s*$/i.exec(headers.authorization ?? "")?.[1];
  // An exporter that was set up for another backend may still send that one's token.
  if (!isShared(services.config) && !key?.startsWith(KEY_PREFIX)) return { everywhere: "admin", keys: [] };
  return grantsFor(
    key
      ? { keyHashes: [hashOfKey(key)] }
      : await readSealed<Credentials>(headers, services, "spanreel_access"),
    services,
  );
}

export async function grantsFor(
  { keyHashes = [], email }: Credentials,
  { config, store }: Services,
): Promise<Grants> {
  const { SPANREEL_ADMIN_KEY: adminKey } = config;
  if (adminKey && keyHashes.includes(hashOfKey(adminKey))) return { everywhere: "admin", keys: [] };
  return {
    everywhere: email ? roleOf(email, config) : null,
    keys: keyHashes.length > 0 ? await findKeys(store, keyHashes) : [],
  };
}

/** An entry is an address, or `@` and a domain. */
function roleOf(email: string, config: Environment): Grants["everywhere"] {
  const matches = (entry: string): boolean =>
    entry.startsWith("@") ? email.endsWith(entry) : email === entry;
  if (config.SPANREEL_OIDC_ADMINS.some(matches)) return "admin";
  return config.SPANREEL_OIDC_READERS.some(matches) ? "read" : null;
}
