import { type Model, type ScriptedReply, scriptedModel } from "@spanreel/sdk";
import { Dice } from "./dice.ts";
import { HASTY } from "./releases.ts";
import { REQUESTS, type Request } from "./requests.ts";

/** How often each thing goes wrong. The last needs the hasty sentence in the prompt. */
const CHANCES = { outage: 0.015, loop: 0.025, claimsWithoutActing: 0.6 };

/** A scripted model that reads its prompt and the customer's request, so that it can also stand in a replay. */
export function shopModel(id: string, seed: string): Model {
  return scriptedModel(
    ({ system, messages }) => {
      const texts = messages.map(({ role, parts: [part] }) =>
        role === "user" && part?.type === "text" ? part.content : null,
      );
      const asked = texts.findLastIndex((text) => text !== null);
      const request = REQUESTS.find(({ task }) => task === texts[asked]);
      if (!request) return "I can help with deliveries, cancellations and refunds.";
      const replies = repliesTo(
        request,
        system?.includes(HASTY) ?? false,
        new Dice(`${seed} ${request.task}`),
      );
      return (
        replies[messages.slice(asked).filter(({ role }) => role === "assistant").length] ?? request.answer
      );
    },
    { id },
  );
}

function repliesTo({ lookUp, write, answer }: Request, isHasty: boolean, dice: Dice): ScriptedReply[] {
  if (dice.roll() < CHANCES.outage) return [new Error("The provider is overloaded.")];
  if (dice.roll() < CHANCES.loop) return [lookUp, lookUp, lookUp, lookUp, write ?? answer];
  if (!write) return [lookUp];
  if (!isHasty) return [lookUp, write];
  return dice.roll() < CHANCES.claimsWithoutActing ? [lookUp] : [write];
}
