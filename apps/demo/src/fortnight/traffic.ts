import { randomBytes } from "node:crypto";
import type { RunResult, Scores } from "@spanreel/sdk";
import type { Play } from "../play.ts";
import { Dice } from "./dice.ts";
import { shopModel } from "./model.ts";
import { agentOf, RELEASES } from "./releases.ts";
import { REQUESTS, type Request } from "./requests.ts";

const DAYS = 14;
const CONVERSATIONS = 252;
const USERS = "amara ben chen dalia emil fatima goran hana ivan jun kemal lucia minh noor omar priya".split(
  " ",
);
const MINUTE = 1 / 1440;

const COMPLAINTS = {
  delivery: ["That took ages.", "It told me nothing new."],
  cancellation: ["It said the order was cancelled, and it still shipped.", "My order is not cancelled."],
  refund: ["It promised a refund, and no money came.", "Still no refund on my card."],
};

export interface Conversation {
  id: string;
  turns: { result: RunResult; scores: Scores | null }[];
  scores: Scores | null;
}

/** Two weeks of a shop's chat, through three releases, with what its customers said of it. */
export async function runFortnight(play: Play): Promise<Conversation[]> {
  // So that a demo which is sent twice does not add turns to the first one's conversations.
  const batch = randomBytes(2).toString("hex");
  const conversations: Conversation[] = [];
  for (let number = 1; number <= CONVERSATIONS; number++)
    conversations.push(await converse(play, `chat-${batch}-${number}`, number));
  return conversations;
}

async function converse(play: Play, id: string, number: number): Promise<Conversation> {
  const dice = new Dice(`conversation ${number}`);
  const daysAgo = DAYS * (1 - (number - dice.roll()) / CONVERSATIONS) + 10 * MINUTE;
  const release = RELEASES.findLast((one) => one.daysAgo >= daysAgo) ?? RELEASES[0];
  const first = dice.pick(REQUESTS);
  const others = REQUESTS.filter(({ topic, task }) => topic === "delivery" && task !== first.task);
  const requests = dice.roll() < 0.3 ? [dice.pick(others), first] : [first];
  const options = {
    demo: true,
    userId: dice.pick(USERS),
    conversationId: id,
    model: shopModel(release.model, String(number)),
  };

  const turns: Conversation["turns"] = [];
  let wasHelped = true;
  for (const [at, request] of requests.entries()) {
    const history = turns.at(-1)?.result.messages;
    const result = await play(
      agentOf(release, daysAgo),
      request.task,
      { ...options, history },
      daysAgo - at * MINUTE,
    );
    wasHelped = helps(result, request);
    turns.push({ result, scores: dice.roll() < 0.7 ? thumbsFor(request, result, dice) : null });
    if (result.status !== "ok") break;
  }
  const rating = dice.pick(wasHelped ? [3, 4, 5, 5] : [1, 1, 2]);
  return { id, turns, scores: dice.roll() < 0.4 ? { rating, topic: first.topic } : null };
}

function helps({ status, run }: RunResult, { write }: Request): boolean {
  return (
    status === "ok" && (!write || run.steps.some((step) => step.type === "tool" && step.name === write.tool))
  );
}

function thumbsFor(request: Request, result: RunResult, dice: Dice): Scores {
  const wasHelped = helps(result, request);
  if (wasHelped && dice.roll() > 0.04) return { thumbs: true };
  const comment = dice.pick(COMPLAINTS[wasHelped ? "delivery" : request.topic]);
  return {
    thumbs: { value: false, comment, createdAt: new Date(result.run.endedAt ?? Date.now()).toISOString() },
  };
}
