import { showCall } from "@spanreel/detect/wording";
import { userTurn } from "@spanreel/models";
import { canonicalJson, type RequestedCall } from "@spanreel/trace";
import { attempt, type Lane } from "../calls/attempt.ts";
import type { Parent } from "../journal.ts";
import { callModel, modelOf } from "../model-call.ts";
import type { RunState } from "../run-state.ts";
import type { ToolResult } from "../tools/tool-result.ts";
import type { Failure, HealerActions, HealRule, Remedy } from "./rule.ts";
import { HEAL_RULES } from "./rules.ts";

const DEFAULT_BUDGET = 10;
const MAX_ATTEMPTS = 2;

/** Tries to get a failed call through. Gives what to tell the model if it did, and null if not. */
export async function heal(
  state: RunState,
  original: RequestedCall,
  error: ToolResult,
  parent: Parent,
): Promise<string | null> {
  const { config, toolbox } = state;
  const tool = toolbox.get(original.name);
  if (config.healer === false || !tool) return null;
  const { budget = DEFAULT_BUDGET, rules } = config.healer ?? {};
  // Repairing code needs the model.
  const all: Record<string, HealRule | false> = {
    ...HEAL_RULES,
    ...(!state.model && { "repair-code": false as const }),
    ...rules,
  };

  let failure: Failure = { tool, call: original, error, attempt: 1, tools: toolbox.offered };
  while (failure.attempt <= MAX_ATTEMPTS && state.heals < budget) {
    const [found] = Object.entries(all).flatMap(([strategy, rule]) => {
      const remedy = rule ? rule(failure) : undefined;
      return remedy ? [{ strategy, remedy }] : [];
    });
    if (!found) break;
    state.heals++;
    const retried = await apply(state, failure, found.strategy, found.remedy, parent);
    if (!retried) break;
    const { call, result } = retried;
    if (result.errorClass === null) {
      const isSame = canonicalJson(call.arguments) === canonicalJson(original.arguments);
      return isSame
        ? result.text
        : `[Your call failed (${error.errorClass}). This is the result of ${showCall(call)}.]\n${result.text}`;
    }
    failure = { ...failure, call, error: result, attempt: failure.attempt + 1 };
  }
  return null;
}

async function apply(
  state: RunState,
  failure: Failure,
  strategy: string,
  remedy: Remedy,
  parent: Parent,
): Promise<{ call: RequestedCall; result: ToolResult } | null> {
  const errorClass = failure.error.errorClass ?? "unknown";
  const { name } = failure.tool;
  const opened = state.journal.open(parent, `heal ${errorClass}`);
  const lane: Lane = { parent: opened.span, entries: [] };
  const actions = actionsIn(state, lane);
  let result: ToolResult | null = null;
  try {
    const args = await remedy(actions);
    if (args === undefined) return null;
    result = await actions.call(name, args);
    return result && { call: { callId: null, name, arguments: args }, result };
  } finally {
    const outcome = result?.errorClass === null ? "healed" : "failed";
    const decision = state.journal.finish(opened, {
      type: "heal",
      tool: name,
      errorClass,
      strategy,
      attempt: failure.attempt,
      outcome,
    });
    state.journal.commit(decision, ...lane.entries);
  }
}

function actionsIn(state: RunState, lane: Lane): HealerActions {
  return {
    async call(name, args): Promise<ToolResult | null> {
      const attempted = await attempt(state, { callId: null, name, arguments: args }, "healer", lane);
      return attempted.rejected ? null : attempted.result;
    },
    sleep: (ms) => state.clock.sleep(ms, state.signal),
    async ask(system, question): Promise<string> {
      const { step } = await callModel(state, {
        model: modelOf(state),
        request: { system, messages: [userTurn(question)], tools: [] },
        parent: lane.parent,
        helper: "healer",
        record: (entry) => lane.entries.push(entry),
      });
      return step.text ?? "";
    },
  };
}
