import type { Activity, Call, Said } from "./activity.ts";
import { memoByObject } from "./memo.ts";

/** A reply, with the work that was done for it since the user last spoke. */
export interface Exchange {
  reply: Said;
  turn: Said | undefined;
  deeds: Call[];
}

/** Of the replies to one turn, only the first few and the last are examined, which keeps the work linear. */
const MAX_DRAFTS = 4;

export const exchangesOf = memoByObject(({ turns, replies, deeds, run }: Activity): Exchange[] => {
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
    if (isLast || drafts++ < MAX_DRAFTS)
      exchanges.push({ reply, turn, deeds: deeds.slice(firstDeed, deedAt) });
  });
  return exchanges;
});
