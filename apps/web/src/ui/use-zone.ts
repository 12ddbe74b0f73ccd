import { useSyncExternalStore } from "react";
import type { Zone } from "../format/time.ts";

const KEY = "spanreel-zone";

/** The zone in which times are shown and typed. The server cannot know the reader's, so it renders UTC. */
export function useZone(): Zone {
  return useSyncExternalStore(subscribe, chosenZone, () => "utc");
}

export function toggleZone(): void {
  localStorage.setItem(KEY, chosenZone() === "utc" ? "local" : "utc");
  // Browsers send this event to other tabs only.
  dispatchEvent(new StorageEvent("storage"));
}

function chosenZone(): Zone {
  return localStorage.getItem(KEY) === "utc" ? "utc" : "local";
}

function subscribe(onChange: () => void): () => void {
  addEventListener("storage", onChange);
  return () => removeEventListener("storage", onChange);
}
