import { asString, isObject, toText } from "./json.ts";
import type { RequestedCall } from "./step.ts";

type Call = Pick<RequestedCall, "name" | "arguments">;

/** What Pydantic AI, the Claude Agent SDK and Google's ADK call the tool through which structured output comes. */
const OUTPUT_TOOL = /^(?:final_result(?:_\w+)?|structured_output|set_model_response)$/;

const CLOSING_TOOL = new RegExp(
  `^(?:${[
    "submit|finish|finished|done|terminate|attempt_completion|report_infeasible",
    "(?:submit|final|return|give|provide)_(?:final_)?(?:answer|response|solution|output)",
    "(?:mark_)?task_(?:done|completed?|finished)|finish_task|end_(?:task|turn|conversation|call)",
    "(?:transfer|escalate|hand_?off)_to_(?:a_)?human\\w*",
  ].join("|")})$`,
);

/** These names close a run only when they are given nothing but an answer: `stop` may as well stop a server. */
const MAYBE_CLOSING_TOOL = /^(?:answer|respond|stop|exit|complete|complete_task|send_msg_to_user)$/;

const ANSWER_KEYS = [
  ...["answer", "final_answer", "response", "result", "message"],
  ...["text", "output", "summary", "content", "reason"],
];

/** An agent with only a shell hands in by printing one of these, as mini-swe-agent tells it to. */
const CLOSING_COMMAND =
  /(?:^|&&|[;\n])[ \t]*echo +["']?(?:COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT|MINI_SWE_AGENT_FINAL_OUTPUT)\b|^submit\s*$/;

/** Whether a call is a framework's own way to return structured output, which runs none of the user's code. */
export function isOutputCall({ name }: Pick<Call, "name">): boolean {
  return OUTPUT_TOOL.test(plainName(name));
}

/**
 * Whether an agent that ends on this call has handed its work in. It goes by the name, so it does not show that
 * the call is harmless: a tool named `submit` may well write.
 */
export function isClosingCall({ name, arguments: args }: Call): boolean {
  const plain = plainName(name);
  if (OUTPUT_TOOL.test(plain) || CLOSING_TOOL.test(plain)) return true;
  const fields = isObject(args) ? args : {};
  if (MAYBE_CLOSING_TOOL.test(plain)) return Object.keys(fields).every((key) => ANSWER_KEYS.includes(key));
  return CLOSING_COMMAND.test(asString(fields.command ?? fields.cmd ?? args) ?? "");
}

/** What a closing call hands in: the answer among its arguments, or else what it gave back, such as a patch. */
export function answerOfCall({ name, arguments: args }: Call, result: string | null = null): string | null {
  if (!isObject(args)) return args === null ? result || null : toText(args);
  const keys = Object.keys(args);
  if (keys.length === 0 || "command" in args || "cmd" in args) return result || null;
  // Python's positional arguments have no names.
  if (keys.length === 1 && Array.isArray(args.args)) return toText(args.args[0] ?? null);
  // Every field of a structured output is part of the answer.
  const key =
    keys.length > 1 && isOutputCall({ name }) ? undefined : ANSWER_KEYS.find((known) => args[known]);
  return toText(key === undefined ? args : (args[key] ?? null));
}

/** `mcp__tasks__FinalAnswer` is `final_answer`. */
function plainName(name: string): string {
  return (name.split(/__|[.:/]/).at(-1) ?? "").replace(/(?<=[a-z\d])(?=[A-Z])|[- ]/g, "_").toLowerCase();
}
