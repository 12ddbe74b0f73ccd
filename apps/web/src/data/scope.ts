/** What a reader keeps on the way from one page to the next. */
const KEPT = ["project", "range"];

/** An address in this app, with the project and the time range of the `current` query unless it names its own. */
export function inScope(address: string, current: Pick<URLSearchParams, "get">): string {
  const [, path, search, hash] = /^([^?#]*)([^#]*)(.*)$/s.exec(address) ?? [];
  const query = new URLSearchParams(search);
  for (const name of KEPT) {
    const value = current.get(name);
    if (value && !query.has(name)) query.set(name, value);
  }
  return `${path}${query.toString() && `?${query}`}${hash}`;
}
