import type { Run } from "@spanreel/trace";
import { toComposedKey } from "../text.ts";

/** What can tell an agent's releases apart. Where several change at once, the first names the change. */
export const ASPECTS = ["version", "model", "prompt"] as const;
export type Aspect = (typeof ASPECTS)[number];

/** Such as `version:1.4`, `model:gpt-4.1` or `prompt:8c1f03ab`. */
export type ReleaseId = `${Aspect}:${string}`;

export function releaseIdsOf({ agentVersion, model }: Run, promptId: string | null): ReleaseId[] {
  const names = { version: agentVersion, model, prompt: promptId };
  return ASPECTS.flatMap((aspect) =>
    names[aspect] ? (toComposedKey(`${aspect}:${names[aspect]}`) as ReleaseId) : [],
  );
}

export function isReleaseId(text: string): text is ReleaseId {
  return ASPECTS.some((aspect) => text.startsWith(`${aspect}:`));
}

export function partsOf(id: ReleaseId): { aspect: Aspect; name: string } {
  const colon = id.indexOf(":");
  return { aspect: id.slice(0, colon) as Aspect, name: id.slice(colon + 1) };
}
