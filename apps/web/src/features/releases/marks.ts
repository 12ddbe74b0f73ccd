import type { Release } from "@spanreel/store/releases/list";
import type { Mark } from "../../ui/chart.tsx";
import { agentName, releaseName } from "./release-names.ts";

/** More would hide the chart. */
const MOST_MARKS = 8;

export function marksOf(changes: Release[]): Mark[] {
  return changes.slice(0, MOST_MARKS).map(({ id, agent, firstSeen }) => ({
    at: Number(firstSeen),
    label: id.startsWith("prompt:")
      ? "prompt"
      : releaseName(id)
          .replace(/^version (?=\d)/, "v")
          .replace(/^\w+ /, ""),
    meaning: `${agentName(agent)}, ${releaseName(id)}`,
  }));
}

export function marksIn(marks: Mark[], from: number, bucketMs: number): Mark[] {
  return marks.filter(({ at }) => at >= from && at < from + bucketMs);
}
