import type { Effect, Json } from "@spanreel/trace";
import { VERBS } from "../language/words.ts";
import { wordsOfName } from "./nearest-name.ts";

/** A tool's effect: as declared, else going by its name and description. Null if they do not say. */
export function effectOf(
  tool: { name: string; description?: string | null; effect?: Effect },
  _args: Json = null,
): Effect | null {
  if (tool.effect) return tool.effect;
  const words = [...wordsOfName(tool.name), ...wordsOfName(tool.description ?? "").slice(0, 1)];
  const family = words.map((word) => VERBS.get(word) ?? VERBS.get(word.slice(0, -1))).find(Boolean);
  if (!family) return null;
  if (family === "read") return "read";
  return family === "delete" ? "destructive" : "write";
}
