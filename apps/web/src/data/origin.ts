import { headers } from "next/headers";

/** This server's address as the reader's browser reached it, for commands to copy. */
export async function serverOrigin(): Promise<string> {
  const request = await headers();
  return `${request.get("x-forwarded-proto") ?? "http"}://${request.get("x-forwarded-host") ?? request.get("host")}`;
}
