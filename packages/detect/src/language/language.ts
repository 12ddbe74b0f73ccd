export const ACTIONS = ["create", "change", "delete", "send", "operate", "pay"] as const;

/** A family of verbs that change the world in a like way. */
export type Action = (typeof ACTIONS)[number];

/**
 * The words that the rules need in one language. Every list is one string of regular expressions parted by
 * a comma and white space. Each matches whole words in any case, and a space in it matches any white space.
 */
export interface Language {
  verbs: Record<Action | "read", string>;
  phrases: {
    /** Opens the result of a tool that failed, or is part of a short one. */
    failure: string;
    /** Tells a model what to do. */
    instruction: string;
  };
}
