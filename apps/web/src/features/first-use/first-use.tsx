import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { AutoRefresh } from "../../data/auto-refresh.tsx";
import { WaysIn } from "./ways-in.tsx";

/** Stands in for any page that needs traces, until the first one comes. */
export function FirstUse(): ReactNode {
  return (
    <WaysIn title="Send your first trace">
      <p role="status" className="flex items-center gap-2 text-muted">
        <LoaderCircle className="motion-safe:animate-spin" /> Waiting for it. This page will change as soon as
        it comes.
      </p>
      <AutoRefresh everyMs={1500} />
    </WaysIn>
  );
}
