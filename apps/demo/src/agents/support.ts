import { defineAgent, ToolError, tool } from "@spanreel/sdk";
import { z } from "zod";

export const ORDERS = [
  { id: "A-1001", item: "kettle", status: "shipped", totalUsd: 39 },
  { id: "A-1002", item: "desk lamp", status: "packing", totalUsd: 54 },
  { id: "A-1003", item: "backpack", status: "delivered", totalUsd: 82 },
  { id: "A-1004", item: "headphones", status: "packing", totalUsd: 129 },
  { id: "A-1005", item: "notebook", status: "delivered", totalUsd: 12 },
  { id: "A-1006", item: "umbrella", status: "shipped", totalUsd: 24 },
];

const id = z.string().describe("The order's id, such as A-1001");

function orderWith(wanted: string): (typeof ORDERS)[number] {
  const order = ORDERS.find((candidate) => candidate.id === wanted);
  if (!order) throw new ToolError("not-found", `There is no order ${wanted}.`);
  return order;
}

export default defineAgent({
  name: "shop-support",
  system: "You help a shop's customers. Look an order up before you speak of it.",
  tools: [
    tool({
      name: "get_order",
      description: "Look up an order.",
      effect: "read",
      parameters: z.object({ id }),
      execute: (args) => orderWith(args.id),
    }),
    tool({
      name: "cancel_order",
      description: "Cancel an order that is still being packed.",
      effect: "destructive",
      parameters: z.object({ id }),
      execute(args) {
        if (orderWith(args.id).status !== "packing")
          throw new ToolError("permission", "It has left the warehouse.");
        return { id: args.id, status: "cancelled" };
      },
    }),
    tool({
      name: "refund_order",
      description: "Refund a delivered order.",
      effect: "write",
      parameters: z.object({ id, reason: z.string().describe("In the customer's words") }),
      execute: (args) => ({ id: args.id, refundedUsd: orderWith(args.id).totalUsd }),
    }),
  ],
});
