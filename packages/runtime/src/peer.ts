import { createRequire } from "node:module";

/** Throws unless an optional peer dependency is installed, so that its absence shows at start-up and not in a run. */
export function requirePeer(name: string, version: string, purpose: string): void {
  try {
    createRequire(import.meta.url).resolve(name);
  } catch (cause) {
    const message = `${purpose} needs the package ${name}. Install it with: npm install ${name}@${version}`;
    throw new Error(message, { cause });
  }
}
