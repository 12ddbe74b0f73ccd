import { messageOf } from "@spanreel/trace/user-error";
import { useCallback, useMemo, useState } from "react";
import { request } from "../../../data/request.ts";
import type { StepRow } from "../../steps/step-row.ts";
import { pageOf } from "./pages.ts";

export interface PagedRows {
  /** Undefined until a page that holds it has come. */
  at: (step: number) => StepRow | undefined;
  /** Whether its own page has come, and so its neighbours. */
  hasPageOf: (step: number) => boolean;
  /** Asks for a step's page, once for each `url`. */
  want: (step: number) => void;
  error: string | null;
}

/** `url` changes as a running trace grows. The old rows stay until the new ones come, so that nothing flickers. */
export function usePagedRows(firstPage: readonly StepRow[], url: string): PagedRows {
  const [fetched, setFetched] = useState<ReadonlyMap<number, readonly StepRow[]>>(new Map());
  const [error, setError] = useState<string | null>(null);
  const source = useMemo(() => ({ url, asked: new Set([0]) }), [url]);

  const want = useCallback(
    async (step: number) => {
      const page = pageOf(step);
      if (source.asked.has(page)) return;
      source.asked.add(page);
      try {
        const rows = await request<StepRow[]>(`${source.url}&page=${page}`);
        setFetched((pages) => new Map(pages).set(page, rows));
        setError(null);
      } catch (cause) {
        source.asked.delete(page);
        setError(messageOf(cause));
      }
    },
    [source],
  );

  function inPage(page: number, step: number): StepRow | undefined {
    const rows = page === 0 ? firstPage : fetched.get(page);
    return rows?.[step - (rows[0]?.index ?? 0)];
  }

  return {
    at: (step) => [0, -1, 1].map((by) => inPage(pageOf(step) + by, step)).find(Boolean),
    hasPageOf: (step) => inPage(pageOf(step), step) !== undefined,
    want,
    error,
  };
}
