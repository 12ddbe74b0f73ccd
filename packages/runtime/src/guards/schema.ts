import { checkArguments, nearestName } from "@spanreel/detect";
import { clip, listOf } from "@spanreel/detect/wording";
import { type Guard, reject } from "./guard.ts";

export const schema: Guard = ({ call, tool, tools, isRedacted }) => {
  if (!tool) {
    const names = tools.map(({ name }) => name);
    const nearest = nearestName(call.name, names);
    const hint = nearest ? ` Did you mean ${nearest}?` : "";
    return reject(
      `There is no tool named ${clip(call.name)}.${hint} The tools are: ${listOf(names, { most: 40 }) || "none"}.`,
    );
  }
  const problem = tool.parameters && checkArguments(tool, call.arguments, isRedacted);
  if (problem) return reject(problem);
  return tool.check?.(call.arguments, isRedacted).then((issue) => (issue ? reject(issue) : undefined));
};
