import { createRedactor } from "@spanreel/trace/redact";
import { holdsPlaceholder, PLACEHOLDER } from "@spanreel/trace/redact/placeholder";

/**
 * A recording holds placeholders where the live text holds secrets or personal data. This gives the two texts as
 * they would be with secrets redacted, and with personal data too. Any secret is as good as another, since CI may
 * have its own, but personal data has to be the same.
 */
export function withPlaceholders(recorded: string, live: string): [recorded: string, live: string][] {
  const [was, now] = [createRedactor().text(recorded), createRedactor().text(live)];
  if (!holdsPlaceholder(was + now)) return [[was, now]];
  const secrets = new Set(now.match(PLACEHOLDER));
  const readings = [now, createRedactor({ personalData: true }).text(live)].map((text): [string, string] => {
    const wanted = was.matchAll(PLACEHOLDER);
    const withRecordedSecrets = text.replace(PLACEHOLDER, (found) => {
      const inItsPlace = wanted.next().value?.[0] ?? found;
      return secrets.has(found) ? inItsPlace : found;
    });
    return [was, withRecordedSecrets];
  });
  // The first is the one that a report shows, so it must not give away what the recording hides.
  return was.match(PLACEHOLDER)?.length === now.match(PLACEHOLDER)?.length ? readings : readings.reverse();
}
