export const MAX_PATH_LENGTH = 1024;
const ROOTED = /^(?:~?\/|\.\.?[/\\]|[a-z]:[/\\])/i;
const ROOTED_IN_TEXT =
  /(?<![\w/:.~<*-])(?:~?\/|\.\.?\/|[a-z]:[/\\])[\p{L}\p{N}_.*$][^\s"'`,;:()<>|&[\]{}]*/giu;

/** It starts at a root, a home folder, `./` or `../`. */
export function isRooted(path: string): boolean {
  return ROOTED.test(path);
}

/** The paths in prose or a command that start at a root, a home folder or `./`. */
export function pathsInText(text: string): string[] {
  return (text.match(ROOTED_IN_TEXT) ?? [])
    .filter((path) => path.length <= MAX_PATH_LENGTH)
    .map((path) => path.replace(/(?<=[^./])[.!?]{1,8}$/, ""));
}

export function isAbsolute(path: string): boolean {
  return /^(?:[/\\~]|[a-z]:[/\\])/i.test(path);
}

/**
 * Whether a path is one of the roots or lies under one. A root may hold `*` and `**`. It goes by the text
 * alone, as a trace must: a tool that opens files has to check where links lead as well.
 */
export function isInScope(path: string, roots: readonly string[]): boolean {
  const segments = segmentsOf(path);
  return roots.some((root) => {
    const prefix = segmentsOf(root);
    if (prefix.length === 0) return segments[0] !== ".." && !isAbsolute(path);
    return isAbsolute(root) === isAbsolute(path) && startsWith(segments, prefix);
  });
}

/** The same text for every spelling of one path. */
export function normalPath(path: string): string {
  return (/^[/\\]/.test(path) ? "/" : "") + segmentsOf(path).join("/");
}

/** The last part of a path, by which a file is known again however the folder was spelt. */
export function fileNameOf(path: string): string {
  return segmentsOf(path).at(-1) ?? "";
}

export function segmentsOf(path: string): string[] {
  const segments: string[] = [];
  const caseless = /^[a-z]:/i.test(path) ? path.toLowerCase() : path;
  for (const segment of caseless.split(/[/\\]/)) {
    if (segment === ".." && segments.length > 0 && segments.at(-1) !== "..") segments.pop();
    else if (segment !== "" && segment !== ".") segments.push(segment);
  }
  return segments;
}

function startsWith(segments: string[], prefix: string[]): boolean {
  const anyDepth = prefix.indexOf("**");
  const head = anyDepth < 0 ? prefix : prefix.slice(0, anyDepth);
  if (!head.every((pattern, index) => matches(segments[index], pattern))) return false;
  if (segments[head.length] === "..") return false;
  return anyDepth < 0 || anyDepth === prefix.length - 1 || matches(segments.at(-1), prefix.at(-1) ?? "");
}

function matches(segment: string | undefined, pattern: string): boolean {
  if (segment === undefined || segment === ".." || !pattern.includes("*")) return segment === pattern;
  return (
    segment.startsWith(pattern.slice(0, pattern.indexOf("*"))) &&
    segment.endsWith(pattern.slice(pattern.lastIndexOf("*") + 1))
  );
}
