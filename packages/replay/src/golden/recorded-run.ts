import { type Run, type Step, type SubAgent, stringifyJson } from "@spanreel/trace";
import { isHelper, isOfSubAgent } from "../play/inner-steps.ts";
import type { TurnStep } from "../play/turns.ts";
import { type Recording, recordingSchema } from "./recording.ts";

/** A run with indexes in the place of its span ids, and each prompt written once. */
export function recordingOf(run: Run, tasks: readonly string[] = [run.task ?? ""]): Recording {
  const indexesOf = (type: Step["type"]): Map<string | undefined, number> =>
    new Map(run.steps.flatMap((step, index) => (step.type === type ? [[step.spanId, index]] : [])));
  const [modelCalls, toolCalls] = [indexesOf("model"), indexesOf("tool")];
  const prompts = new Listing<Recording["prompts"][number]>();
  const subAgents = new Listing<{ name: string; call: number | undefined }>();
  const listed = ({ name, spanId, callSpanId }: SubAgent): number =>
    subAgents.add(spanId, { name, call: toolCalls.get(callSpanId) });

  const steps = run.steps.map((step) => {
    const agent = step.subAgent && isOfSubAgent(step) ? listed(step.subAgent) : undefined;
    if (step.type !== "model") return { ...step, agent };
    const prompt = { system: step.system, tools: step.tools && [...step.tools], settings: step.settings };
    return {
      ...step,
      agent,
      prompt: prompts.add(stringifyJson(prompt), prompt),
      follows: modelCalls.get(step.follows),
      helper: isHelper(step) ? step.subAgent?.name : undefined,
    };
  });
  const { id: traceId, agent, status, stopReason, declared, history } = run;
  return recordingSchema.parse({
    version: 1,
    traceId,
    agent,
    task: tasks[0],
    turns: tasks.length > 1 ? tasks : undefined,
    status,
    stopReason,
    declared,
    history,
    prompts: prompts.entries,
    subAgents: subAgents.entries.length > 0 ? subAgents.entries : undefined,
    steps,
    reported: run.reportedFindings.filter(({ recovered }) => !recovered),
  });
}

/** Each step's span id is its index. */
export function stepsOf({ steps, prompts, subAgents = [] }: Recording): TurnStep[] {
  const agents = subAgents.map(
    ({ name, call }, index): SubAgent => ({
      name,
      spanId: `agent ${index}`,
      ...(call !== undefined && { callSpanId: String(call) }),
    }),
  );
  return steps.map(({ agent, ...step }, index): TurnStep => {
    const base = {
      spanId: String(index),
      subAgent: agents[agent ?? -1] ?? null,
      startedAt: null,
      endedAt: null,
    };
    if (step.type !== "model") return { ...base, ...step };
    const { helper, prompt, follows, ...fields } = step;
    const { system = null, tools = null, settings } = prompts[prompt] ?? {};
    return {
      ...base,
      ...fields,
      system,
      tools,
      ...(settings && { settings }),
      ...(follows !== undefined && { follows: String(follows) }),
      ...(helper && { subAgent: { name: helper, spanId: base.spanId } }),
    };
  });
}

/** A list in which an entry is added once, however often it is met. */
class Listing<Entry> {
  readonly entries: Entry[] = [];
  readonly #indexes = new Map<string, number>();

  add(key: string, entry: Entry): number {
    const index = this.#indexes.get(key) ?? this.entries.push(entry) - 1;
    this.#indexes.set(key, index);
    return index;
  }
}
