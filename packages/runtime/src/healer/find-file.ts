import { itemsIn } from "@spanreel/detect/infer/listing";
import { asObject, asString } from "@spanreel/trace";
import type { HealRule } from "./rule.ts";

const lastPartOf = (path: string): string => path.split(/[/\\]/).at(-1) ?? "";

/** Looks elsewhere for a file that a read did not find. Of two with that name, it does not choose. */
export const findFile: HealRule = ({ tool, call, error, tools, attempt }) => {
  const args = asObject(call.arguments);
  const name = lastPartOf(asString(args?.path) ?? "");
  const finder = tools.find(({ role }) => role === "find-files");
  const applies =
    error.errorClass === "not-found" && tool.effect === "read" && tool !== finder && attempt === 1;
  if (!applies || !finder || !name.includes(".")) return undefined;

  return async (actions) => {
    const found = await actions.call(finder.name, { pattern: name });
    const paths = found?.errorClass === null ? itemsIn(found.text).map(({ id }) => id) : [];
    const [path, ...others] = paths.filter(
      (candidate) => lastPartOf(candidate).toLowerCase() === name.toLowerCase(),
    );
    return path && others.length === 0 ? { ...args, path } : undefined;
  };
};
