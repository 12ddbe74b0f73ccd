"use client";

import { useRouter } from "next/navigation";
import { useEffect, useTransition } from "react";

/** Reads the page's data again and again, while the tab is in view and the server is up, unless something on it holds the page. */
export function AutoRefresh({ everyMs }: { everyMs: number }): null {
  const router = useRouter();
  const [isRefreshing, startTransition] = useTransition();
  useEffect(() => {
    if (isRefreshing) return;
    const timer = setInterval(async () => {
      if (!document.hidden && (await serverIsUp()) && !document.querySelector("[data-holds-page=true]"))
        startTransition(router.refresh);
    }, everyMs);
    return () => clearInterval(timer);
  }, [everyMs, isRefreshing, router]);
  return null;
}

/** Next answers a failed refresh by reloading, which would swap the page for the browser's error page. */
function serverIsUp(): Promise<boolean> {
  return fetch("/api/v1/health").then(
    (response) => response.ok,
    () => false,
  );
}
