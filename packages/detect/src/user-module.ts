import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

const SDK_NAMES = ["spanreel", "@spanreel/sdk"];

/** What a user's TypeScript or JavaScript file exports. If it has no SDK of its own to import, it gets this one. */
export async function importUserModule(path: string): Promise<Record<string, unknown>> {
  const { createJiti } = await import("jiti");
  // In the bundle, every chunk lies beside the SDK's entry point.
  const own = fileURLToPath(new URL("./index.js", import.meta.url));
  const alias = Object.fromEntries(
    SDK_NAMES.filter((name) => !canImport(name, path)).map((name) => [name, own]),
  );
  return createJiti(import.meta.url, { interopDefault: false, alias }).import(path);
}

function canImport(name: string, from: string): boolean {
  try {
    return Boolean(createRequire(from).resolve(name));
  } catch {
    return false;
  }
}
