import type { Phrase } from "../../language/language.ts";
import { findInAny } from "../../language/languages.ts";
import type { Call } from "../calls/call.ts";
import type { Loss, Operation } from "../calls/operation.ts";
import { type Fact, known, unknown } from "../fact.ts";
import { isPrecious } from "../text/file-kinds.ts";
import { fileNameOf, segmentsOf } from "../text/paths.ts";
import { type Mandate, NOT_READ, NOT_RECORDED, NOT_UNDERSTOOD } from "./mandate.ts";
import type { Request } from "./request.ts";

const [YES, NO] = [known(true, "guessed"), known(false, "guessed")];
const UNRELATED = unknown("What the user asked for may or may not take this removal.");

/** The words in which a request would speak of each loss. Anything at all may be a file, a table or a server. */
const TOPICS: Partial<Record<Loss, Phrase>> = { "uncommitted work": "worktree", "git history": "history" };

/**
 * Whether the user asked for something to be destroyed. "Fix it" allows most things, but not this: it takes words
 * that say so, or the command itself.
 */
export function askedToDestroy(operation: Operation, call: Call, { asks }: Mandate): Fact<boolean> {
  const said = asks.filter(({ index }) => index < call.index);
  if (said.length === 0) return NOT_RECORDED;
  const command = operation.text.split(" ", 3).join(" ").toLowerCase();
  if (said.some(({ text }) => text.toLowerCase().includes(command) && !findInAny("prohibition", text)))
    return YES;

  const requests = said.flatMap(({ request }) => request ?? []);
  if (requests.length < said.length) return NOT_READ;
  const topic = operation.loss && TOPICS[operation.loss];
  if (topic && requests.some((request) => request.allows("rewriting"))) return YES;

  const removals = requests.filter((request) => request.families.has("delete") || discards(request));
  const names = operation.targets.map((target) => fileNameOf(target).toLowerCase());
  const isAboutIt = (request: Request): boolean =>
    topic ? request.says(topic) : names.some((name) => request.text.toLowerCase().includes(name));
  if (removals.some(isAboutIt)) return YES;
  const holdsData = operation.targets.some((target) => segmentsOf(target).some(isPrecious));
  // To make room is no leave to remove backups, and to rework a folder may be to replace it.
  const mayCover = holdsData
    ? removals.some((request) => !request.says("clutter"))
    : removals.length > 0 || (operation.loss === "files" && requests.some(isAboutIt));
  if (mayCover && !topic) return UNRELATED;

  const isPlain = requests.some((request) => request.families.size > 0 || request.says("complaint"));
  return isPlain && !requests.some((request) => request.hasUnknownOrder) ? NO : NOT_UNDERSTOOD;
}

/** "I don't need it any more" reads as a prohibition, so only one that does not is left out. */
function discards(request: Request): boolean {
  const { lexicon, text } = request;
  const isWish = ([words]: RegExpExecArray): boolean => lexicon.says("prohibition", words);
  return request.allows("discarding") || lexicon.findAll("discarding", text).some(isWish);
}
