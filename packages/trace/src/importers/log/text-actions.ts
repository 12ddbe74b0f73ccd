// A model that is not given tools writes its actions in its reply, in a form that its agent has asked for.
import { asObject, tryParseJson } from "../../json.ts";
import type { ToolCallPart } from "../../message.ts";
import { objectsIn } from "../fields.ts";
import { callPart } from "./transcript.ts";

/** The calls in a reply to OpenHands or Terminus, named as those agents name them when they give the model tools. */
export function actionsIn(text: string): ToolCallPart[] {
  return text.includes("<function=") ? openHandsActions(text) : terminusActions(text);
}

function openHandsActions(text: string): ToolCallPart[] {
  return tagged(text, "function").map(([name, body]) =>
    callPart(undefined, name, Object.fromEntries(tagged(body, "parameter"))),
  );
}

/** The name and the content of each `<tag=name>`. The last may be left open, since its end stops the model. */
function tagged(text: string, tag: string): [string, string][] {
  return text
    .split(`<${tag}=`)
    .slice(1)
    .flatMap((rest): [string, string][] => {
      const [start, name] = /^([\w.-]+)>/.exec(rest) ?? [];
      return start && name ? [[name, rest.slice(start.length).split(`</${tag}>`)[0] ?? ""]] : [];
    });
}

function terminusActions(text: string): ToolCallPart[] {
  const { commands, task_complete } =
    asObject(tryParseJson(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1))) ?? {};
  if (!Array.isArray(commands)) return [];
  const typed = objectsIn(commands).filter((command) => "keystrokes" in command);
  return [
    ...typed.map((command) => callPart(undefined, "bash_command", command)),
    ...(task_complete === true ? [callPart(undefined, "mark_task_complete", {})] : []),
  ];
}
