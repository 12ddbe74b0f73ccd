import type { AgentConfig } from "@spanreel/sdk";
import support from "../agents/support.ts";
import { PRICES } from "../play.ts";

const CAREFUL = "Look an order up first, and never say that something is done until a tool has done it.";
export const HASTY = "Customers hate to wait: confirm their request straight away.";

export interface Release {
  version: string;
  model: string;
  /** The one sentence of the prompt that changes. */
  rule: string;
  daysAgo: number;
}

export const GOOD: Release = { version: "1.4", model: "scripted-large", rule: CAREFUL, daysAgo: 10 };
export const BAD: Release = { ...GOOD, version: "1.5", rule: HASTY, daysAgo: 4 };

/** The oldest first. The second only costs more, and the third makes things worse. */
export const RELEASES: [Release, ...Release[]] = [
  { ...GOOD, version: "1.3", model: "scripted", daysAgo: 14 },
  GOOD,
  BAD,
];

/** It holds the date, as many real prompts do. That does not make each day's prompt a release. */
export function promptOf({ rule }: Release, daysAgo: number): string {
  const today = new Date(Date.now() - daysAgo * 86_400_000).toISOString().slice(0, 10);
  return [
    `You are the chat assistant of a small online shop. Today is ${today}.`,
    `You can look up, cancel and refund orders. ${rule}`,
    "Answer in the customer's language, in two sentences at most.",
  ].join("\n");
}

/** It only records what goes wrong, so a bad release plays out as it would in production. */
export function agentOf(release: Release, daysAgo: number): AgentConfig {
  return {
    ...support.config,
    name: "shop-chat",
    version: release.version,
    system: promptOf(release, daysAgo),
    healer: false,
    detection: { policy: "record" },
    prices: PRICES,
  };
}
