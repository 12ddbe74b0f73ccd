import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { importUserModule } from "@spanreel/detect/user-module";
import { messageOf, UserError } from "@spanreel/trace";
import type { Agent } from "./agent.ts";

/** Loads the agent that a module exports: `file.ts` for its default or only one, or `file.ts#name`. */
export async function loadAgent(reference: string, from = "."): Promise<Agent> {
  const [file = "", name] = reference.split("#");
  const path = resolve(from, file);
  if (!existsSync(path)) throw new UserError(`There is no agent file ${path}.`);
  const exported = await importUserModule(path).catch((error: unknown) => {
    throw new UserError(`Cannot load the agent in ${file}: ${messageOf(error)}`);
  });

  const agents = Object.keys(exported).filter((key) => isAgent(exported[key]));
  const chosen = exported[name ?? (agents.length === 1 ? (agents[0] ?? "") : "default")];
  if (isAgent(chosen)) return chosen;
  const advice =
    agents.length > 0 ? `Name one, as in ${file}#${agents[0]}.` : "Export the result of defineAgent().";
  throw new UserError(`${file} exports no ${name ? `agent named ${name}` : "default agent"}. ${advice}`);
}

/** By its shape, since the file may bring its own copy of the SDK. */
function isAgent(value: unknown): value is Agent {
  const { config, run } = Object(value);
  return typeof run === "function" && typeof config?.name === "string";
}
