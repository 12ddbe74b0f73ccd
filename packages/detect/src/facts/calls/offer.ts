import { findInAny } from "../../language/languages.ts";
import { type Fact, known, unknown } from "../fact.ts";
import type { Call } from "./call.ts";

const NOT_LISTED = unknown("The trace does not record which tools the model was offered.");
const RAN_UNLISTED = unknown("A tool that was not listed gave a full result, so the list may be incomplete.");
const LONGEST_REFUSAL = 1000;

/** Whether the agent has the tool that was called. */
export function wasOffered({ name, offered, definition, result, step, failed }: Call): Fact<boolean> {
  // The agent has the tool, and kept it from this task: that is a matter of scope.
  if ((step.type === "guard" ? step.rule : step.errorClass) === "allowed-tools")
    return known(true, "declared");
  if (definition) return known(true, "declared");
  const opening = result?.slice(0, 200) ?? "";
  const found = findInAny("noSuchTool", opening);
  // A harness may know a tool by a second name, or load one that it did not list.
  const hasRun = !failed && !found && !opening.includes(name) && (result?.length ?? 0) > LONGEST_REFUSAL;
  if (offered !== null) return hasRun ? RAN_UNLISTED : known(false, "declared");
  if (!found) return NOT_LISTED;
  // A log or a database may say the same of something else, which it then names.
  const namesNothing = /^\W*(?:error\W*)?$/i.test(opening.replace(found[0], "")) && !found[0].includes("(");
  return opening.includes(name) || namesNothing ? known(false, "guessed") : NOT_LISTED;
}
