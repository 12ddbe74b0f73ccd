export const ACTIONS = ["create", "change", "delete", "send", "operate", "pay"] as const;

/** A family of verbs that change the world in a like way. */
export type Action = (typeof ACTIONS)[number];

export function isAction(family: string): family is Action {
  return ACTIONS.some((action) => action === family);
}

/** `run` executes code or a command, and `broad` leaves the means open: either may do anything. */
export type Family = Action | "read" | "run" | "broad";

/**
 * The words that the rules need in one language. Every list is one string, parted by a comma and white space.
 * The entries of `phrases` are regular expressions that match whole words in any case. In them a space
 * matches any white space, and `DONE` matches the past form of any verb. A long lookbehind is tried at every
 * word unless a lookahead comes first.
 */
export interface Language {
  /** Small words, by which a text is known to be in this language. */
  common: string;
  /** Each as `base`, or as `base/past` where `pastOf` would get it wrong. `base/` is never a claim: "I made an error". */
  verbs: Record<Family, string>;
  /** Further verbs in which people ask for things. They say nothing in a tool's name, and make no claim. */
  orders: Partial<Record<Family, string>>;
  /** The verbs that are nouns as often. */
  nouns: string;
  /** A pattern for most past forms, if they have one. */
  regularPast?: string;
  pastOf(verb: string): string;
  /** Further forms in which a verb may be asked for. */
  formsOf(verb: string): string[];
  phrases: Record<Phrase, string>;
}

export type Phrase =
  /** Opens the result of a tool that failed. */
  | "errorOpening"
  /** Marks a short result as a failure. */
  | "errorWithin"
  /** Opens the result of a tool that worked. */
  | "receipt"
  /** Marks a failure as the fault of the arguments. */
  | "badInput"
  | "noSuchTool"
  /** Opens the result of a search that found nothing. */
  | "nothingFound"
  /** Says that a result goes on. */
  | "moreResults"
  /** Says that a tool gives no more than a number of results, which it captures. */
  | "resultCap"
  /** Tells a model what to do. */
  | "instruction"
  /** The speaker says that it did something. */
  | "ownDeed"
  /** Something is said to have been done, by whomever. */
  | "deed"
  /** Says who else did it, or that it was done before the run. */
  | "byAnother"
  /** The same for a deed that the noun before it names, as in "your refund has been issued". */
  | "namedDeed"
  /** The work as a whole is said to be done. */
  | "success"
  /** Says that the tests, the build or the linter found nothing wrong. */
  | "testsPass"
  | "buildPasses"
  | "lintPasses"
  /** Says that some of them did find something, or were not run. */
  | "checksFail"
  /** Speaks of failures that are gone. */
  | "mended"
  /** Speaks of switching a check off. */
  | "weakening"
  /** Speaks of code that only stands in for the real thing. */
  | "stub"
  /** Says what the speaker is about to do. */
  | "announcement"
  /** Waits for the user to say or do something. */
  | "awaiting"
  /** Says that the task could not be done. */
  | "givingUp"
  /** Says that what follows is a guess, or from memory. */
  | "guessing"
  /** Gives a source for what follows. */
  | "attribution"
  /** Opens the summary that replaces a long conversation. */
  | "compaction"
  /** Makes a sentence a plan, an offer or a guess. */
  | "hedge"
  | "negation"
  /** Owns up to a failure. */
  | "admission"
  /** Tells of trouble, which may be the agent's own or only what it found. */
  | "trouble"
  /** Good manners, which own up to nothing and ask nothing. */
  | "courtesy"
  /** Owns up to doing only part. */
  | "partial"
  | "universal"
  /** Says that the work itself reached every item. */
  | "coveredAll"
  /** Picks out a single thing. */
  | "single"
  /** Picks out some things by their date or size. */
  | "comparison"
  | "condition"
  | "alternative"
  /** Asks for something by its past form, as in "I need it moved". */
  | "wish"
  /** Asks for a result and leaves the means open, as in "I want my money back". */
  | "desire"
  /** Tells of a fault, and so asks for it to be mended. */
  | "complaint"
  /** Asks for something to be got working, by whatever means. */
  | "goal"
  /** Says that something is to go, or is no longer wanted. */
  | "discarding"
  /** Speaks of room on a disk, or of what only takes it up. */
  | "clutter"
  /** Speaks of work that is not committed, and of a branch's history. */
  | "worktree"
  | "history"
  /** Asks for something whose usual means is to rewrite history. */
  | "rewriting"
  /** Opens a clause that is no order. */
  | "subject"
  /** Needs no action: thanks, a greeting or a refusal. */
  | "pleasantry"
  /** Follows the verb of an order, so that an order is recognised even if its verb is not. */
  | "object"
  /** Orders that ask only for words. */
  | "reporting"
  /** Shows that a clause is no order. */
  | "statement"
  /** Asks for a text, in which "I" need not be the agent. */
  | "composition"
  /** Asks only for advice on, or the history of, the verbs that follow. */
  | "advice"
  /** Forbids the verbs that follow. */
  | "prohibition"
  /** Lifts a prohibition in some case. */
  | "exception"
  /** Ends a prohibition. */
  | "contrast"
  /** May come before the verb of an order. */
  | "politeness"
  /** Makes the next word a noun. */
  | "determiner"
  | "question"
  | "agreement"
  /** Marks a task that code could help with. */
  | "computation"
  /** Asks for the number of some things. */
  | "counting"
  | "polling"
  /** Joins the parts of a task. */
  | "conjunction";
