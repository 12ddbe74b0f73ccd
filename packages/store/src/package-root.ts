import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

/** The folder that Spanreel is installed in, whether this code runs from its source or from the bundle. */
export function packageRoot(from = import.meta.dirname): string {
  if (existsSync(join(from, "prisma", "migrations"))) return from;
  if (dirname(from) === from) throw new Error("This installation of Spanreel lacks prisma/migrations.");
  return packageRoot(dirname(from));
}
