export function percent(share: number): string {
  return `${Number((share * 100).toFixed(1))}%`;
}

/** A difference between two shares, in percentage points. */
export function points(difference: number): string {
  const rounded = Number((difference * 100).toFixed(1));
  return `${rounded > 0 ? "+" : ""}${rounded}`;
}

export function dollars(amount: number): string {
  return `$${amount >= 1 ? amount.toFixed(2) : Number(amount.toPrecision(3))}`;
}

/** One line of at most `length` characters, with an ellipsis where it was cut. */
export function excerpt(text: string, length = 120): string {
  const line = text
    .trim()
    .slice(0, length * 4)
    .replace(/\s+/g, " ");
  const whole = line.length <= length && text.length <= length * 4;
  return whole ? line : `${line.slice(0, length - 1)}…`;
}

/** Excerpts of two texts that show where they part, however long their common start. */
export function contrast(a: string, b: string, length = 120): [string, string] {
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  if (same < length * 0.75 || a === b) return [excerpt(a, length), excerpt(b, length)];
  const head = a.slice(0, length / 4);
  const from = same - Math.floor(length / 4);
  return [excerpt(`${head}…${a.slice(from)}`, length), excerpt(`${head}…${b.slice(from)}`, length)];
}
