import { isIP } from "node:net";
import ipaddr from "ipaddr.js";

const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR("2000::/3");
const NAT64 = ipaddr.IPv6.parseCIDR("64:ff9b::/96");

/** Whether an IP address belongs to the public internet. Whatever is not known to, does not. */
export function isPublicAddress(text: string): boolean {
  if (isIP(text) === 0 || !ipaddr.isValid(text)) return false;
  const address = ipaddr.process(text);
  if (address instanceof ipaddr.IPv6) {
    // A network with only IPv6 reaches IPv4 hosts at these, so the address inside is what counts.
    if (address.match(NAT64)) return isPublicAddress(address.toByteArray().slice(12).join("."));
    if (!address.match(GLOBAL_IPV6)) return false;
  }
  return address.range() === "unicast";
}
