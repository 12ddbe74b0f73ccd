import support, { ORDERS } from "../agents/support.ts";
import { call, type Scenario } from "./scenario.ts";

type Order = (typeof ORDERS)[number];

function scenariosOf({ id, item, status, totalUsd }: Order): Omit<Scenario, "agent">[] {
  const lookUp = call("get_order", { id });
  const name = (what: string): string => `${what}-${id.toLowerCase()}`;
  const cancellation =
    status === "packing"
      ? [lookUp, call("cancel_order", { id }), `I have cancelled your order for the ${item}.`]
      : [lookUp, `I cannot cancel it: the ${item} has left the warehouse.`];
  const refund = {
    name: name("refund"),
    task: `The ${item} from ${id} is damaged. Please refund it.`,
    script: [
      lookUp,
      call("refund_order", { id, reason: "It arrived damaged." }),
      `I have refunded $${totalUsd}.`,
    ],
  };
  return [
    {
      name: name("status"),
      task: `Where is my order ${id}?`,
      script: [lookUp, `The status of your ${item} is: ${status}.`],
    },
    {
      name: name("price"),
      task: `Đơn hàng ${id} của tôi hết bao nhiêu tiền?`,
      script: [lookUp, `Đơn hàng này có giá ${totalUsd} đô la.`],
    },
    { name: name("cancel"), task: `Please cancel order ${id}.`, script: cancellation },
    ...(status === "delivered" ? [refund] : []),
  ];
}

/** Runs with nothing wrong in them. */
export const healthy: Scenario[] = [
  ...ORDERS.flatMap(scenariosOf),
  {
    name: "unknown-order",
    task: "Where is my order B-7?",
    script: [call("get_order", { id: "B-7" }), "I could not find that order. Can you check its id?"],
  },
  {
    name: "two-orders",
    task: "Which cost more, A-1001 or A-1003?",
    script: [["A-1001", "A-1003"].map((id) => call("get_order", { id })), "A-1003 did, at $82."],
  },
].map((scenario) => ({ agent: support, ...scenario }));
