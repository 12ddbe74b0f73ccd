import {
  type Attempt,
  Attr,
  type Json,
  type Message,
  type ModelCall,
  type Step,
  stringifyJson,
  type ToolCall,
  toText,
} from "@spanreel/trace";
import { createRedactor, type Redactor } from "@spanreel/trace/redact";
import type { TelemetryConfig } from "../config.ts";
import type { SpanAttributes } from "./tracer.ts";

/** Writes steps as span attributes. All content passes through here, to be redacted or left out. */
export class SpanWriter {
  readonly #redactor: Redactor;
  readonly #captures: boolean;
  /** A conversation is sent again with every call, so each piece of it is written once. */
  readonly #written = new WeakMap<object, string>();
  #system: [string, string | undefined] | undefined;

  constructor({ captureContent = true, redact = [] }: TelemetryConfig, secrets: readonly string[]) {
    this.#captures = captureContent;
    this.#redactor = createRedactor({ secrets, common: redact !== false, patterns: redact || [] });
  }

  text(text: string | null | undefined): string | undefined {
    return this.#captures && typeof text === "string" ? this.#redactor.text(text) : undefined;
  }

  texts(texts: readonly string[] | null | undefined): string[] | undefined {
    return this.#captures ? texts?.map((text) => this.#redactor.text(text)) : undefined;
  }

  /** What the developer set, which is redacted but is not content. */
  setting(value: unknown): string | undefined {
    return value === undefined ? undefined : this.#redactor.text(stringifyJson(value));
  }

  messages(messages: readonly Message[]): string | undefined {
    if (!this.#captures) return undefined;
    const texts = messages.map((message) =>
      this.#once(message, { role: message.role, parts: message.parts }),
    );
    return `[${texts.join(",")}]`;
  }

  attributes(step: Step): SpanAttributes {
    switch (step.type) {
      case "user":
        return {
          [Attr.kind]: "user",
          "gen_ai.input.messages": this.messages([
            { role: "user", parts: [{ type: "text", content: step.text }] },
          ]),
          [Attr.recalled]: this.texts(step.recalled),
        };
      case "model":
        return this.#modelCall(step);
      case "tool":
        return { ...this.#call(step), ...this.#result(step) };
      case "guard":
        return {
          ...this.#call(step),
          [Attr.kind]: "guard",
          [Attr.guardRule]: step.rule,
          [Attr.guardAction]: step.action,
          [Attr.guardMessage]: this.text(step.message),
        };
      case "heal":
        return {
          [Attr.kind]: "heal",
          "gen_ai.tool.name": step.tool,
          [Attr.healErrorClass]: step.errorClass,
          [Attr.healStrategy]: step.strategy,
          [Attr.healAttempt]: step.attempt,
          [Attr.healOutcome]: step.outcome,
        };
      case "plan":
        return { [Attr.kind]: step.action, [Attr.subtasks]: this.texts(step.subtasks) };
      case "intervention":
        return {
          [Attr.kind]: "intervene",
          [Attr.interventionMode]: step.mode,
          [Attr.interventionKind]: step.kind,
          [Attr.interventionAction]: step.action,
          [Attr.interventionMessage]: this.text(step.message),
        };
    }
  }

  /** The status message of a step's span, or null if the step did not fail. */
  error(step: Step): string | null {
    if (step.type === "model" && step.error !== null) return this.text(step.error) ?? "error";
    if (step.type === "tool" && step.outcome === "error")
      return this.text(step.result)?.slice(0, 500) ?? step.errorClass;
    return null;
  }

  #modelCall({
    model,
    provider,
    system,
    tools,
    usage,
    stopReason,
    costUsd,
    contextWindow,
    subAgent,
  }: ModelCall): SpanAttributes {
    if (system !== null && this.#system?.[0] !== system) {
      this.#system = [system, this.text(stringifyJson([{ type: "text", content: system }]))];
    }
    return {
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": provider ?? undefined,
      "gen_ai.response.model": model ?? undefined,
      "gen_ai.system_instructions": system === null ? undefined : this.#system?.[1],
      "gen_ai.tool.definitions": tools
        ? this.#once(
            tools,
            tools.map((tool) => ({ type: "function", ...tool })),
          )
        : undefined,
      "gen_ai.response.finish_reasons": stopReason === null ? undefined : [stopReason],
      "gen_ai.usage.input_tokens": usage?.inputTokens,
      "gen_ai.usage.output_tokens": usage?.outputTokens,
      "gen_ai.usage.cache_read.input_tokens": usage?.cacheReadTokens || undefined,
      "gen_ai.usage.cache_write.input_tokens": usage?.cacheWriteTokens || undefined,
      "gen_ai.usage.reasoning.output_tokens": usage?.reasoningTokens || undefined,
      [Attr.costUsd]: costUsd ?? undefined,
      [Attr.contextWindow]: contextWindow,
      [Attr.caller]: subAgent?.name,
    };
  }

  #call({ name, callId, arguments: args, caller }: Attempt): SpanAttributes {
    return {
      "gen_ai.tool.name": name,
      "gen_ai.tool.call.id": callId ?? undefined,
      "gen_ai.tool.call.arguments": args === null ? undefined : this.text(toText(args)),
      [Attr.caller]: caller === "model" ? undefined : caller,
    };
  }

  #result(step: ToolCall): SpanAttributes {
    return {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.call.result": this.text(step.result),
      "error.type": step.errorClass ?? undefined,
      [Attr.toolUnanswered]: step.outcome === "unknown" || undefined,
      [Attr.toolItems]: this.texts(step.items),
      [Attr.toolCacheHit]: step.cacheHit || undefined,
      [Attr.toolProgress]: this.text(step.progress),
      [Attr.recalled]: this.texts(step.recalled),
    };
  }

  #once(key: object, value: object): string {
    const text = this.#written.get(key) ?? stringifyJson(this.#redactor.json(value as Json));
    this.#written.set(key, text);
    return text;
  }
}
