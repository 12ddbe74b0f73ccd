import { messageOf } from "@spanreel/trace/user-error";
import { useRouter } from "next/navigation";
import { useState, useTransition } from "react";

export interface Action {
  run: (write: () => Promise<unknown>) => void;
  isPending: boolean;
  error: string | null;
}

/** Runs a write, then reads the page's data again. */
export function useAction(): Action {
  const router = useRouter();
  const [isPending, startTransition] = useTransition();
  const [error, setError] = useState<string | null>(null);
  function run(write: () => Promise<unknown>): void {
    setError(null);
    startTransition(async () => {
      try {
        await write();
        startTransition(router.refresh);
      } catch (cause) {
        setError(messageOf(cause));
      }
    });
  }
  return { run, isPending, error };
}
