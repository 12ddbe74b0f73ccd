import type { RunState } from "../run-state.ts";
import { type Tool, tool } from "../tools/tool.ts";
import { Checklist } from "./checklist.ts";

const GIVE_UP_PARAMETERS = {
  properties: { reason: { type: "string", description: "What you tried, and what stands in the way" } },
  required: ["reason"],
};

const reportProgress = tool<{ note: string }>({
  name: "report_progress",
  description: "Say what you have finished and what comes next.",
  effect: "read",
  parameters: { properties: { note: { type: "string", description: "One sentence" } }, required: ["note"] },
  execute({ note }, context): string {
    context.progress(note);
    return "Noted.";
  },
});

/** Offers the runtime's own tools, as far as the agent wants them. Gives the checklist, if one is enforced. */
export function offerOwnTools(state: RunState): Checklist | null {
  const { config, toolbox, run, harness } = state;
  if (harness.passive) return null;
  if (config.giveUp ?? (toolbox.offered.length > 0 || Boolean(config.planner))) toolbox.addOwn(giveUp(state));
  if (config.reportProgress) toolbox.addOwn(reportProgress);

  const items = run.declared.expectedItems;
  if (!items || !config.coverage?.enforce) return null;
  const checklist = new Checklist(items, config.coverage.batchSize);
  toolbox.addOwn(checklist.tool);
  return checklist;
}

function giveUp(state: RunState): Tool {
  return tool<{ reason: string }>({
    name: "give_up",
    description: "Stop, if the task cannot be done. This is better than guessing or claiming success.",
    effect: "read",
    parameters: GIVE_UP_PARAMETERS,
    execute({ reason }): string {
      state.gaveUp = reason;
      return "Understood.";
    },
  });
}
