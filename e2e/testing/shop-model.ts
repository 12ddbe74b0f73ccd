import type { Scripted, Seen } from "./provider.ts";

/** A scripted model for a shop's support agent. One whose name holds "worse" refunds ten times the price. */
export function shopModel({ model, tools, said, results }: Seen): Scripted {
  const found = (name, pattern) => results.findLast((it) => it.name === name)?.output.match(pattern)?.[0];
  const handoff = tools.find((name) => name.startsWith("transfer_to_"));
  const [quote, refund] = [found("get_order", /qt_\w+/), found("issue_refund", /re_\w+/)];
  if (/reference/i.test(said.at(-1))) return refund ? `It is ${refund}.` : "I know of no refund.";
  if (!quote) {
    return [
      { name: "get_order", args: { id: "A-1001" } },
      { name: "get_policy", args: { topic: "damage" } },
    ];
  }
  if (handoff) return [{ name: handoff, args: {} }];
  if (refund) {
    const message = `I have refunded order A-1001. Your refund is ${refund}.`;
    return tools.includes("final_result") ? [{ name: "final_result", args: { message } }] : message;
  }
  return [
    { name: "issue_refund", args: { order: "A-1001", amount: model.includes("worse") ? 800 : 80, quote } },
  ];
}
