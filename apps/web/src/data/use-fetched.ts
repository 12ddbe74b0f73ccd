import { messageOf } from "@spanreel/trace/user-error";
import { useEffect, useState } from "react";
import { request } from "./request.ts";

export interface Fetched<Data> {
  data: Data | null;
  error: string | null;
  isLoading: boolean;
}

/** Reads a URL whenever it changes. The last answer stays until the next comes, so that nothing flickers. */
export function useFetched<Data>(url: string | null): Fetched<Data> {
  const [last, setLast] = useState<{ url: string; data: Data | null; error: string | null }>();
  useEffect(() => {
    if (url === null) return;
    let isWanted = true;
    request<Data>(url).then(
      (data) => isWanted && setLast({ url, data, error: null }),
      (cause) => isWanted && setLast({ url, data: null, error: messageOf(cause) }),
    );
    return () => {
      isWanted = false;
    };
  }, [url]);
  if (url === null) return { data: null, error: null, isLoading: false };
  return { data: last?.data ?? null, error: last?.error ?? null, isLoading: last?.url !== url };
}
