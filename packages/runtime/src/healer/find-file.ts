import { itemsIn } from "@spanreel/detect";
import { asObject, asString } from "@spanreel/trace";
import type { HealRule } from "./rule.ts";

const partsOf = (path: string): string[] =>
  path
    .toLowerCase()
    .split(/[/\\]/)
    .filter((part) => part && part !== ".");

/** It has the name, and lies under the folder that was named, if any: `prod/app.yaml` is no `staging/app.yaml`. */
function mayBeMeant(found: string[], asked: string, root = ""): boolean {
  const [name, folder] = partsOf(asked).reverse();
  return found.at(-1) === name && (!folder || found.includes(folder) || partsOf(root).at(-1) === folder);
}

/** Looks elsewhere for a file that a read did not find. Of two with that name, it does not choose. */
export const findFile: HealRule = ({ tool, call, error, tools, attempt }) => {
  const args = asObject(call.arguments);
  const asked = asString(args?.path) ?? "";
  const name = asked.split(/[/\\]/).at(-1) ?? "";
  const finder = tools.find(({ role }) => role === "find-files");
  const applies =
    error.errorClass === "not-found" && tool.effect === "read" && tool !== finder && attempt === 1;
  if (!applies || !finder || !name.includes(".")) return undefined;

  return async (actions) => {
    const found = await actions.call(finder.name, { pattern: name });
    const paths = found?.errorClass === null ? itemsIn(found.text).map(({ id }) => id) : [];
    const [path, ...others] = paths.filter((candidate) => mayBeMeant(partsOf(candidate), asked, tool.root));
    return path && others.length === 0 ? { ...args, path } : undefined;
  };
};
