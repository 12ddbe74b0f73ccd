import type { ModelReply, ModelRequest } from "@spanreel/models";
import { STOP_CAUSES as ANTHROPIC_STOPS } from "@spanreel/models/anthropic/reply";
import { STOP_CAUSES as OPENAI_STOPS } from "@spanreel/models/openai/reply";
import { asArray, canonicalJson, dig, type Json, type Step, textOf } from "@spanreel/trace";
import type { ProgramTraffic } from "../golden/recording.ts";

/** Anthropic's blocks that a step holds whole, in the order in which it gives them back. */
const PLAIN_BLOCKS = /^(?:thinking,)?(?:text,)?(?:tool_use,)*$/;

/** Listens to a program's model calls, for what its run's steps will not hold. */
export class TrafficLog {
  readonly #texts = new Set<string>();
  readonly #replies: ProgramTraffic["replies"] = {};
  #calls = 0;

  /** Gives the call's number. */
  addRequest({ messages, outputSchema }: ModelRequest): number {
    for (const sent of messages) this.#texts.add(textOf([sent]) ?? "");
    if (outputSchema) this.#texts.add(canonicalJson(outputSchema));
    return ++this.#calls;
  }

  addReply(call: number, { message, stopSequence }: ModelReply): void {
    const blocks = asArray(message.native?.content as Json | undefined) ?? [];
    const kinds = blocks.map((block) => `${dig(block, "citations", 0) ? "cited" : dig(block, "type")},`);
    const isPlain = PLAIN_BLOCKS.test(kinds.join(""));
    if (!isPlain || stopSequence) this.#replies[call] = { blocks: isPlain ? null : blocks, stopSequence };
  }

  beyond(steps: readonly Step[]): ProgramTraffic {
    const said = new Set(steps.map((step) => ("text" in step ? step.text : null)));
    return { shown: [...this.#texts].filter((text) => text && !said.has(text)), replies: this.#replies };
  }
}

/** A recorded reply as the program first had it. Our own loop has no use for more than its step. */
export function asFirstServed(
  reply: ModelReply,
  kept: ProgramTraffic["replies"][string] | undefined,
): ModelReply {
  const native = kept?.blocks ? { provider: "anthropic", content: kept.blocks } : undefined;
  return {
    ...reply,
    message: { ...reply.message, native },
    stop: ANTHROPIC_STOPS.get(reply.stopReason) ?? OPENAI_STOPS.get(reply.stopReason) ?? reply.stop,
    stopSequence: kept?.stopSequence,
  };
}
