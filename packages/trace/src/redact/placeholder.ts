import { createHmac, scryptSync } from "node:crypto";

export const PLACEHOLDER = /\[REDACTED:[\da-f]{12}\]/g;

export function holdsPlaceholder(text: string): boolean {
  return text.search(PLACEHOLDER) >= 0;
}

const TAG_BYTES = 6;

/**
 * Depends on the value alone, so that it is the same whichever rule or process found it.
 * With a key, the tag says nothing to anyone who lacks it. With none, whoever can compute a stable tag
 * can also test a guess against it, so scrypt makes each guess as dear as redaction can afford.
 */
export function placeholderFor(value: string, key: string | undefined): string {
  const digest = key
    ? createHmac("sha256", key).update(value).digest()
    : scryptSync(value, "spanreel", TAG_BYTES, { cost: 128 });
  return `[REDACTED:${digest.toString("hex", 0, TAG_BYTES)}]`;
}
