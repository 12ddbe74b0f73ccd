"use client";

import { useEffect } from "react";

/**
 * The chosen project is a cookie, which all tabs share. This holds a tab to the one that it shows: its requests
 * name it, the router's among them, and it takes the cookie back whenever it is used.
 */
export function KeepProject({ project }: { project: string }): null {
  useEffect(() => {
    const plainFetch = window.fetch;
    window.fetch = (input, init) => {
      const headers = new Headers(init?.headers);
      headers.set("x-spanreel-project", project);
      return plainFetch(input, { ...init, headers });
    };
    function takeCookie(): void {
      // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on plain HTTP
      document.cookie = `spanreel_project=${project}; path=/; max-age=31536000; samesite=lax`;
    }
    window.addEventListener("focus", takeCookie);
    return () => {
      window.fetch = plainFetch;
      window.removeEventListener("focus", takeCookie);
    };
  }, [project]);
  return null;
}
