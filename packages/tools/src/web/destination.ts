import { lookup } from "node:dns/promises";
import { isIP } from "node:net";
import { ToolError } from "@spanreel/runtime";
import { isPublicAddress } from "./address.ts";

export interface DestinationRules {
  /** If set, the only hosts that may be fetched. `*.example.com` covers its subdomains. */
  hosts?: readonly string[];
  /** Hosts, written the same way, that may have a private, loopback or link-local address. */
  privateHosts?: readonly string[];
  /** Gives a host's addresses. Default: the system's resolver. */
  resolve?: (hostname: string) => Promise<string[]>;
}

/** The addresses that a URL may be fetched from. Throws if any of its host's is out of bounds. */
export async function checkedAddresses(url: URL, rules: DestinationRules): Promise<string[]> {
  const { hosts, privateHosts = [], resolve = systemResolve } = rules;
  if (url.protocol !== "http:" && url.protocol !== "https:")
    refuse("only http and https URLs can be fetched");
  if (url.username || url.password) refuse("the URL holds a user name or a password");
  const host = url.hostname.replace(/^\[|\]$/g, "");
  if (hosts && !isListed(host, hosts)) refuse(`${host} is not an allowed host. Allowed: ${hosts.join(", ")}`);

  const addresses = isIP(host) ? [host] : await resolve(host);
  if (addresses.length === 0) throw new ToolError("network", `${host} has no address.`);
  if (!isListed(host, privateHosts) && !addresses.every(isPublicAddress)) {
    refuse(`${host} is at a private, loopback, link-local or reserved address`);
  }
  return addresses;
}

async function systemResolve(hostname: string): Promise<string[]> {
  return (await lookup(hostname, { all: true })).map(({ address }) => address);
}

function isListed(host: string, list: readonly string[]): boolean {
  return list
    .map((entry) => entry.toLowerCase())
    .some((entry) => (entry.startsWith("*.") ? host.endsWith(entry.slice(1)) : host === entry));
}

function refuse(reason: string): never {
  throw new ToolError("permission", `Refused: ${reason}.`);
}
