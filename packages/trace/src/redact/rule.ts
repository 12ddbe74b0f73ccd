/** One kind of text to hide. */
export interface Rule {
  kind: string;
  /** Global. Its group `secret` is hidden if it has one (with the `d` flag), and otherwise the whole match. */
  pattern: RegExp;
  /**
   * Something quick to look for, which any text with a match contains, even when written inside a JSON
   * string. Text with no rule's cue is passed over in one scan. A rule without one is always tried.
   */
  cue?: RegExp;
  /** For what a pattern cannot check, such as a checksum. `following` is the next two characters. */
  accept?: (value: string, following: string) => boolean;
}

/** Values that the caller knows to be secret, as they are and as URLs, JSON and base64 carry them. */
export function knownSecretRules(secrets: readonly string[]): Rule[] {
  const spellings = secrets.flatMap((secret) => [secret, secret.trim()]).flatMap(spellingsOf);
  return [...new Set(spellings)].map((spelling) => ({
    kind: "secret",
    pattern: new RegExp(spelling.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "g"),
    cue: new RegExp(/[a-z\d]+/i.exec(spelling)?.[0] ?? ""),
  }));
}

/** The base64 of anything shorter turns up in innocent text. */
const SHORTEST_ENCODED = 6;

function spellingsOf(secret: string): string[] {
  if (secret.trim() === "") return [];
  const bytes = Buffer.from(secret);
  return [
    secret,
    JSON.stringify(secret).slice(1, -1),
    encodeURIComponent(bytes.toString()),
    new URLSearchParams({ "": secret }).toString().slice(1),
    ...(bytes.length < SHORTEST_ENCODED ? [] : [bytes.toString("base64").replace(/=+$/, "")]),
  ];
}

export function patternRule({ source, flags }: RegExp): Rule {
  return { kind: "pattern", pattern: new RegExp(source, `${flags.replace(/[dgy]/g, "")}dg`) };
}
