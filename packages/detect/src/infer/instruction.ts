import { SAYS } from "../language/words.ts";

/** The passage of a text that tries to instruct the model, or null if there is none. */
export function findInstruction(text: string): string | null {
  const match = SAYS.instruction.exec(text);
  return match && text.slice(match.index, match.index + 400);
}
