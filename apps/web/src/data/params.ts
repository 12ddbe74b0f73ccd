export type SearchParams = Record<string, string | string[] | undefined>;

export interface PageProps<Params = unknown> {
  params: Promise<Params>;
  searchParams: Promise<SearchParams>;
}

export type Query = Record<string, string | number | readonly string[] | null | undefined>;

/** A path with a query, less whatever is unset. */
export function href(path: string, query: Query): string {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values ?? []].flat().map((value) => [name, String(value)]),
  );
  return pairs.length === 0 ? path : `${path}?${new URLSearchParams(pairs)}`;
}

export function single(value: SearchParams[string]): string | undefined {
  // Postgres takes no NUL.
  return [value].flat()[0]?.replaceAll("\0", "") || undefined;
}

export function offsetIn({ offset }: SearchParams): number {
  return /^\d{1,7}$/.test(single(offset) ?? "") ? Number(single(offset)) : 0;
}
