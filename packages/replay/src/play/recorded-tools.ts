import type { ToolResult } from "@spanreel/runtime";
import { groupBy, type RequestedCall, toText } from "@spanreel/trace";
import { distance } from "fastest-levenshtein";
import { describeCall } from "../describe-step.ts";
import { callKey, matchesCall } from "../expect/match-call.ts";
import type { RecordedResult } from "../golden/recording.ts";
import type { CaseFile } from "../golden/schemas.ts";
import { excerpt } from "../wording.ts";

/** The class of the error that a call gets when nothing can answer it. */
export const NOT_RECORDED = "not-recorded";

/** A result, and the wording in which another framework gave it to its model. */
export type Answer = ToolResult & { shown?: string };

/** Answers calls from a recording: by tool, arguments and occurrence, and then from the case's stubs. */
export class RecordedTools {
  /** What was said of each call that nothing could answer. */
  readonly misses: string[] = [];
  readonly #all: readonly RecordedResult[];
  readonly #waiting: Map<string, RecordedResult[]>;
  readonly #case: Pick<CaseFile, "stubs" | "ignoreArguments">;

  constructor(results: readonly RecordedResult[], golden: Pick<CaseFile, "stubs" | "ignoreArguments">) {
    this.#all = results;
    this.#case = golden;
    this.#waiting = groupBy(results.toReversed(), (result) => callKey(result, golden.ignoreArguments));
  }

  /** `unanswered` if the recording ended while this call was running. */
  answer(call: RequestedCall): Answer | "unanswered" | null {
    const recorded = this.#waiting.get(callKey(call, this.#case.ignoreArguments))?.pop();
    if (recorded) return recorded.outcome === "unknown" ? "unanswered" : toResult(recorded);
    const stub = this.#case.stubs?.find((pattern) => matchesCall(pattern, call));
    if (!stub) return null;
    return stub.error === undefined
      ? { text: toText(stub.result ?? null), errorClass: null }
      : { text: stub.error, errorClass: "unknown" };
  }

  /** Every recorded result of a call, whether or not it has been given. */
  resultsOf(call: RequestedCall): RecordedResult[] {
    const key = callKey(call, this.#case.ignoreArguments);
    return this.#all.filter(
      (result) => result.name === call.name && callKey(result, this.#case.ignoreArguments) === key,
    );
  }

  miss(call: RequestedCall): ToolResult {
    const asked = describeCall(call).slice(0, 500);
    const sameTool = this.#all.filter(({ name }) => name === call.name);
    const [nearest] = (sameTool.length > 0 ? sameTool : this.#all)
      .map((result) => describeCall(result).slice(0, 500))
      .map((text) => ({ text, far: distance(text, asked) }))
      .sort((a, b) => a.far - b.far);
    const hint =
      nearest?.far === 0
        ? " It holds that call fewer times."
        : nearest
          ? ` The nearest recorded call is ${excerpt(nearest.text, 200)}.`
          : "";
    const text = `The recording has no result for ${excerpt(asked, 200)}.${hint}`;
    this.misses.push(text);
    return { text, errorClass: NOT_RECORDED };
  }
}

function toResult({
  result,
  shown,
  outcome,
  errorClass,
  items,
  cacheHit,
  progress,
  recalled,
}: RecordedResult): Answer {
  return {
    text: result ?? "",
    shown,
    errorClass: outcome === "error" ? (errorClass ?? "unknown") : null,
    items,
    cacheHit,
    progress,
    recalled,
  };
}

export function toRecorded(
  { name, arguments: args }: RequestedCall,
  { text, errorClass, items = null }: ToolResult,
): RecordedResult {
  const outcome = errorClass === null ? "ok" : "error";
  return {
    type: "tool",
    callId: null,
    name,
    arguments: args,
    caller: "model",
    outcome,
    result: text,
    errorClass,
    items,
    cacheHit: false,
  };
}
