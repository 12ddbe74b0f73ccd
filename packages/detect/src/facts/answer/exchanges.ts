import type { Activity, Said } from "../activity.ts";
import { type Request, requestOf } from "../asked/request.ts";
import type { Call } from "../calls/call.ts";
import { type Account, accountOf } from "./account.ts";

/** A reply, with the work that was done for it since the user last spoke. */
export interface Exchange {
  reply: Said;
  turn: Said | undefined;
  deeds: Call[];
  /** What the turn asks for, and what the reply says. Each is null in a language that we do not know. */
  request: Request | null;
  account: Account | null;
}

/** Of the replies to one turn, only the first few and the last are examined, which keeps the work linear. */
const MAX_DRAFTS = 4;

export function exchangesOf({ turns, replies, deeds, run }: Activity): Exchange[] {
  const exchanges: Exchange[] = [];
  let [turnAt, deedAt, firstDeed, drafts] = [-1, 0, 0, 0];
  replies.forEach((reply, position) => {
    while ((turns[turnAt + 1]?.index ?? Infinity) < reply.index) [turnAt, drafts] = [turnAt + 1, 0];
    const turn = turns[turnAt];
    while ((deeds[firstDeed]?.index ?? Infinity) < (turn?.index ?? 0)) firstDeed++;
    while ((deeds[deedAt]?.index ?? Infinity) < reply.index) deedAt++;

    const next = replies[position + 1];
    const isLast = !next || next.index > (turns[turnAt + 1]?.index ?? Infinity);
    // A subtask's report is not yet an answer to the user.
    const following = run.steps[reply.index + 1];
    if (following?.type === "plan" || following?.subAgent?.name === "planner") return;
    // Nor is a thought, after which the agent went on of its own accord.
    if (following?.type === "model" && following.subAgent === run.steps[reply.index]?.subAgent) return;
    if (!isLast && drafts++ >= MAX_DRAFTS) return;
    const [request, account] = [requestOf(turn?.text ?? ""), accountOf(reply.text)];
    exchanges.push({ reply, turn, deeds: deeds.slice(firstDeed, deedAt), request, account });
  });
  return exchanges;
}
