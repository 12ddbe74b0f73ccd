import { clip } from "@spanreel/detect/wording";
import { objectsIn, userTurn } from "@spanreel/models";
import { type JsonObject, UserError } from "@spanreel/trace";
import { z } from "zod";
import type { Dialogue } from "../dialogue.ts";
import type { Entry, Parent } from "../journal.ts";
import { checkLimits } from "../limits.ts";
import { callModel, modelOf } from "../model-call.ts";
import type { RunState } from "../run-state.ts";

/** What came of a subtask. */
export interface Report {
  subtask: string;
  done: boolean;
  outcome: string;
}

const MAX_SUBTASKS = 12;
const TRIES = 2;
const planSchema = z.object({ subtasks: z.array(z.string().min(1)).max(MAX_SUBTASKS) });
const goalSchema = z.object({ met: z.boolean(), reason: z.string() });

const PLAN = `Split the task into the fewest subtasks that do it, in order, and at most ${MAX_SUBTASKS}. Keep a condition inside the subtask that it governs.
Reply with JSON alone, like {"subtasks": ["Read notes.txt", "If it was missing, search the web for the topic"]}.`;
const REPLAN = `The last subtask failed. Give the subtasks that are to take its place, or none if there is no other way. Leave out those that are done or still waiting.
Reply with JSON alone, like {"subtasks": ["Look for a copy in the archive"]}.`;
const CHECK = `Was the task's goal met? Reply with JSON alone, like {"met": false, "reason": "The summary was never saved."}.`;

export function summaryOf(reports: readonly Report[]): string {
  const lines = reports.map(
    ({ subtask, done, outcome }) => `- ${subtask} (${done ? "done" : "failed"}): ${clip(outcome, 2000)}`,
  );
  return lines.length > 0 ? `So far:\n${lines.join("\n")}` : "";
}

/** Plans, or replans the subtask that has just failed. Gives the subtasks that now wait. */
export async function makePlan(
  state: RunState,
  dialogue: Dialogue,
  root: Parent,
  reports: Report[],
  waiting: string[],
): Promise<string[]> {
  const action = reports.length === 0 ? "plan" : "replan";
  const tools = state.toolbox.offered.map(
    ({ name, description }) => `- ${name}: ${clip(description ?? "", 200)}`,
  );
  const question = [
    `The tools are:\n${tools.join("\n")}`,
    summaryOf(reports),
    waiting.length > 0 && `Still waiting:\n- ${waiting.join("\n- ")}`,
    action === "plan" ? PLAN : REPLAN,
  ];
  const opened = state.journal.open(root, action);
  const calls: Entry[] = [];
  let next = waiting;
  try {
    const { subtasks } = await ask(
      state,
      dialogue,
      question.filter(Boolean).join("\n\n"),
      planSchema,
      opened.span,
      (entry) => calls.push(entry),
    );
    next = [...subtasks, ...waiting];
    return next;
  } finally {
    const done = reports.filter((report) => report.done).map(({ subtask }) => subtask);
    state.journal.commit(
      state.journal.finish(opened, { type: "plan", action, subtasks: [...done, ...next] }),
      ...calls,
    );
  }
}

export function checkGoal(
  state: RunState,
  dialogue: Dialogue,
  root: Parent,
  reports: Report[],
): Promise<z.infer<typeof goalSchema>> {
  return ask(state, dialogue, `${summaryOf(reports)}\n\n${CHECK}`, goalSchema, root, (entry) =>
    state.journal.commit(entry),
  );
}

async function ask<Answer>(
  state: RunState,
  { system, messages }: Dialogue,
  question: string,
  schema: z.ZodType<Answer>,
  parent: Parent,
  record: (entry: Entry) => void,
): Promise<Answer> {
  const asked = [...messages, userTurn(question)];
  for (let tries = 1; ; tries++) {
    checkLimits(state);
    const request = {
      system,
      messages: asked,
      tools: [],
      outputSchema: z.toJSONSchema(schema) as JsonObject,
    };
    const { reply, step } = await callModel(state, {
      model: modelOf(state),
      request,
      parent,
      helper: "planner",
      record,
    });
    const { success, data } = schema.safeParse(objectsIn(step.text ?? "").objects.at(-1));
    if (success) return data;
    if (tries === TRIES)
      throw new UserError(
        `The planner's model did not reply with the JSON asked for: ${clip(step.text ?? "", 200)}`,
      );
    asked.push(reply.message, userTurn("That is not the JSON that was asked for. Reply with it alone."));
  }
}
