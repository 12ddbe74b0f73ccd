import type { Release } from "@spanreel/store/releases/list";
import type { ReleaseId } from "@spanreel/store/releases/release";
import { href } from "../../data/params.ts";

/** Such as "version 1.4". */
export function releaseName(id: ReleaseId): string {
  return id.replace(":", " ");
}

export function agentName(agent: string): string {
  return agent || "Runs with no agent";
}

/** Where a release is compared with the one that it replaced. */
export function comparisonLink({ agent, id, previous }: Release): string {
  return href("/releases/compare", { agent, a: previous, b: id });
}
