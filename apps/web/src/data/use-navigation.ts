import { useRouter, useSearchParams } from "next/navigation";
import { useMemo } from "react";
import { inScope } from "./scope.ts";

export interface Navigation {
  push: (address: string) => void;
  /** Leaves no way back to the present page. */
  replace: (address: string) => void;
}

/** Goes to another page, as a `Link` would. */
export function useNavigation(): Navigation {
  const router = useRouter();
  const current = useSearchParams();
  return useMemo(
    () => ({
      push: (address) => router.push(inScope(address, current)),
      replace: (address) => router.replace(inScope(address, current)),
    }),
    [router, current],
  );
}
