/** The name that Spanreel draws as a thumb, of a run or of a conversation. */
export function isThumbs(name: string): boolean {
  return name === "thumbs" || name === "conversation.thumbs";
}
