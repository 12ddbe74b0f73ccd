/** Shorter base64 is not worth a row and a read of its own. */
const LEAST_LENGTH = 32 * 1024;
/** This much of a blob stays in its text, which is more than any excerpt of that text shows. */
const KEPT = 1024;

/** Base64 that fills a string of JSON or of Python, or that ends a data URL. */
const BLOB_START = /(?<=["',])[\w+/-]{1024}/g;
const BLOB_END = /[^\w+/-]|$/g;

/** Cuts a text around its images, sounds and documents: text, blob, text and so on. Null if it holds none. */
export function splitBlobs(text: string): string[] | null {
  if (text.length < LEAST_LENGTH) return null;
  const pieces: string[] = [];
  let from = 0;
  BLOB_START.lastIndex = 0;
  for (let start = BLOB_START.exec(text); start; start = BLOB_START.exec(text)) {
    BLOB_END.lastIndex = BLOB_START.lastIndex;
    const end = BLOB_END.exec(text)?.index ?? text.length;
    BLOB_START.lastIndex = end;
    if (end - start.index < LEAST_LENGTH) continue;
    pieces.push(text.slice(from, start.index + KEPT), text.slice(start.index + KEPT, end));
    from = end;
  }
  return pieces.length > 0 ? [...pieces, text.slice(from)] : null;
}
