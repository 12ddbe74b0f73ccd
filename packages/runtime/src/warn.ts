const given = new Set<string>();

/** Tells the developer once, through Node's own channel, which they can listen to or silence. */
export function warn(message: string): void {
  if (given.has(message)) return;
  given.add(message);
  process.emitWarning(message, "SpanreelWarning");
}
