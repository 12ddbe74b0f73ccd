import { type Run, type Step, textOf, toText } from "@spanreel/trace";
import { searchable } from "./labels.ts";

const ESCAPE = /\\(?:u[\da-fA-F]{4}|["\\/nrt])/g;

/** A text with JSON's escapes read, so that `"caf\u00e9"` is found as it is shown. */
export function unescaped(text: string): string {
  return text.replace(ESCAPE, (sequence) => JSON.parse(`"${sequence}"`));
}

/** Gives a test for the texts that hold a phrase, as they stand or once they are read as JSON. */
export function holding(phrase: string): (text: string | null) => boolean {
  const wanted = searchable(phrase.trim());
  const holds = (text: string): boolean => searchable(text).includes(wanted);
  // Twice, since a result is often JSON inside a string of JSON.
  const holdsEscaped = (text: string): boolean => holds(text) || holds(unescaped(text));
  return (text) => text !== null && (holds(text) || (text.includes("\\") && holdsEscaped(unescaped(text))));
}

/** All that the user said, in this run and in the earlier turns that it was given. */
export function userTurnsOf({ history, steps }: Run): string[] {
  return [
    ...steps.flatMap((step) => (step.type === "user" ? step.text : [])),
    ...history.flatMap((message) => (message.role === "user" && textOf([message])) || []),
  ];
}

/** What a search reads of a step, but for a model call's system prompt, which most calls repeat. */
export function textsOf(step: Step): (string | null)[] {
  switch (step.type) {
    case "user":
      return [step.text];
    case "model":
      return [step.text, step.reasoning, step.error];
    case "tool":
      return [step.name, toText(step.arguments), step.result];
    case "guard":
      return [step.name, toText(step.arguments), step.rule, step.message];
    case "heal":
      return [step.tool, step.errorClass, step.strategy];
    case "plan":
      return step.subtasks;
    case "intervention":
      return [step.kind, step.message];
  }
}
