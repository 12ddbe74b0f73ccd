import { defineAgent, reject, tool } from "spanreel";
import { z } from "zod";

const refund = tool({
  name: "refund",
  description: "Refund an order.",
  effect: "write",
  parameters: z.object({
    order: z.string().describe("The order's id"),
    dollars: z.number().positive().describe("How much"),
  }),
  execute: ({ order, dollars }) => ({ order, refunded: dollars }),
});

const agent = defineAgent({
  name: "support",
  model: "anthropic/claude-haiku-4-5",
  tools: [refund],
  limits: { iterations: 20, costUsd: 0.5 },
  guards: {
    "refund-cap": ({ call }) =>
      Object(call.arguments).dollars > 100 ? reject("Over $100 needs a manager.") : undefined,
  },
});

for await (const event of agent.stream("Refund $250 for order A-7", { userId: "user-42" })) {
  if (event.type === "step" && event.step.type === "guard") console.log("Rejected:", event.step.message);
  if (event.type === "end") console.log(event.result.answer);
}
