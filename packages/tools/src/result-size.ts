/** The most that one result may add to the model's context. */
export const MAX_RESULT_LENGTH = 100_000;

export function cutToSize(text: string): string {
  if (text.length <= MAX_RESULT_LENGTH) return text;
  const kept = text.slice(0, MAX_RESULT_LENGTH).replace(/[\ud800-\udbff]$/, "");
  return `${kept}\n[Truncated after ${MAX_RESULT_LENGTH} characters.]`;
}
