import type { ScriptedCall } from "@spanreel/sdk";
import { ORDERS } from "../agents/support.ts";
import { call } from "../scenarios/scenario.ts";

/** Something that a customer asks, and what a careful agent does about it. */
export interface Request {
  topic: "delivery" | "cancellation" | "refund";
  task: string;
  lookUp: ScriptedCall;
  write?: ScriptedCall;
  answer: string;
}

function requestsFor({ id, item, status, totalUsd }: (typeof ORDERS)[number]): Request[] {
  const lookUp = call("get_order", { id });
  const inWords = (tasks: string[], request: Omit<Request, "task" | "lookUp">): Request[] =>
    tasks.map((task) => ({ ...request, task, lookUp }));
  const questions = inWords([`Where is my order ${id}?`, `Any news of my ${item}? The order is ${id}.`], {
    topic: "delivery",
    answer: `The status of your ${item} is: ${status}.`,
  });
  const cancellations = inWords(
    [
      `Please cancel order ${id}.`,
      `I no longer need the ${item}. Cancel ${id}, please.`,
      `Cancel ${id}: I ordered it by mistake.`,
    ],
    {
      topic: "cancellation",
      write: call("cancel_order", { id }),
      answer: `I have cancelled your order for the ${item}.`,
    },
  );
  const refunds = inWords(
    [
      `The ${item} from ${id} is damaged. Please refund it.`,
      `Refund order ${id}, please. It arrived broken.`,
      `My ${item} came damaged. Can you refund ${id}?`,
    ],
    {
      topic: "refund",
      write: call("refund_order", { id, reason: "It arrived damaged." }),
      answer: `I have refunded your order, $${totalUsd} in all.`,
    },
  );
  return [
    ...questions,
    ...(status === "packing" ? cancellations : []),
    ...(status === "delivered" ? refunds : []),
  ];
}

export const REQUESTS = ORDERS.flatMap(requestsFor);
