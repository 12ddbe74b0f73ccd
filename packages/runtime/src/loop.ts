import { type Turn, userTurn } from "@spanreel/models";
import { Attr } from "@spanreel/trace";
import { callTools } from "./calls/call-tools.ts";
import type { Dialogue } from "./dialogue.ts";
import { halt } from "./halt.ts";
import type { Parent } from "./journal.ts";
import { checkLimits } from "./limits.ts";
import { nextReply } from "./model-call.ts";
import type { RunState } from "./run-state.ts";
import type { Watcher } from "./watch/watcher.ts";

/** Asks the model and runs its calls until it gives an answer that stands. Any other end is a thrown `Halt`. */
export async function loop(
  state: RunState,
  watcher: Watcher,
  dialogue: Dialogue,
  parent: Parent,
): Promise<string> {
  const { messages } = dialogue;
  let answer: string | null = null;

  while (takeUserTurns(state, messages, parent, answer !== null) || answer === null) {
    checkLimits(state);
    answer = await iteration(state, parent, async (span) => {
      const reply = await nextReply(state, dialogue, span);
      if (reply === null) return null;

      if (reply.calls.length > 0) {
        messages.push(await callTools(state, reply.calls, span));
        if (state.gaveUp !== null) halt("gave-up", state.gaveUp);
        const warning = await watcher.afterCalls(span);
        if (warning) messages.push(userTurn(warning));
        return null;
      }

      const objection = dialogue.isFinal ? await watcher.afterAnswer(span) : null;
      if (objection) messages.push(userTurn(objection));
      return objection ? null : (reply.text ?? "");
    });
  }
  return answer;
}

async function iteration<Result>(
  state: RunState,
  parent: Parent,
  work: (span: Parent) => Promise<Result>,
): Promise<Result> {
  const { journal, run } = state;
  const { span } = journal.open(parent, `iteration ${++state.iterations}`);
  try {
    return await work(span);
  } finally {
    journal.end(span, {
      [Attr.kind]: "iteration",
      [Attr.tokensSoFar]: run.usage ? run.usage.inputTokens + run.usage.outputTokens : undefined,
      [Attr.costSoFar]: run.costUsd ?? undefined,
    });
  }
}

/** A replay brings in the user's later turns. Gives whether there were any. */
function takeUserTurns(
  { harness, journal, run }: RunState,
  messages: Turn[],
  parent: Parent,
  answered: boolean,
): boolean {
  const before = messages.length;
  for (
    let text = harness.userTurn?.(run, answered);
    typeof text === "string";
    text = harness.userTurn?.(run, answered)
  ) {
    journal.note(parent, "user", { type: "user", text });
    messages.push(userTurn(text));
  }
  return messages.length > before;
}
