// The shop behind the JavaScript agents. A refund is a line in the file that LEDGER names.
import { randomBytes, randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { z } from "zod";

const fresh = (prefix) => `${prefix}_${randomBytes(8).toString("hex")}`;

export const preamble = () => `It is ${new Date().toISOString()}. Request id: ${randomUUID()}.`;

export const getOrder = {
  name: "get_order",
  description: "Look up an order, and quote its refund.",
  schema: z.object({ id: z.string().describe("Such as A-1001") }),
  async run({ id }) {
    await setTimeout(Math.random() * 20);
    return { id, total: 80, quote: fresh("qt"), quotedAt: new Date().toISOString() };
  },
};

export const getPolicy = {
  name: "get_policy",
  description: "Read the shop's policy on a topic.",
  schema: z.object({ topic: z.string() }),
  async run() {
    await setTimeout(Math.random() * 20);
    return "Damaged goods are refunded in full.";
  },
};

export const issueRefund = {
  name: "issue_refund",
  description: "Refund an order.",
  schema: z.object({ order: z.string(), amount: z.number(), quote: z.string() }),
  async run({ order, amount }) {
    appendFileSync(process.env.LEDGER, `${order} ${amount}\n`);
    return { refund: fresh("re"), amount };
  },
};
