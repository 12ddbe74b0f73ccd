"use client";

import type { ReactNode } from "react";
import { formatTime, type Instant, type TimeStyle, zoneLabel } from "../format/time.ts";
import { useZone } from "./use-zone.ts";

export function Time({ at, style = "minute" }: { at: Instant; style?: TimeStyle }): ReactNode {
  const zone = useZone();
  return (
    // Node's and the browser's locale data can differ by a comma or a space.
    <time
      dateTime={new Date(at).toISOString()}
      title={formatTime(at, zone, "full")}
      className="whitespace-nowrap"
      suppressHydrationWarning
    >
      {formatTime(at, zone, style)}
    </time>
  );
}

export function ZoneName(): ReactNode {
  return zoneLabel(useZone());
}
