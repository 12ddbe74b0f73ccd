/** Something to start a check from. */
export const EXAMPLES = [
  {
    label: "A tool must come first",
    yaml: "when:\n  tools: { called: [refund_order] }\nexpect:\n  tools: { inOrder: [get_order, refund_order] }\n",
  },
  {
    label: "A pattern",
    yaml: "expect:\n  answer:\n    notPattern: '\\b\\d{4}( ?\\d{4}){3}\\b' # a card's number\n",
  },
  { label: "A limit", yaml: "expect:\n  limits: { steps: 20, costUsd: 0.5 }\n" },
  { label: "A rubric", yaml: "expect:\n  answer:\n    rubric: It promises no date of delivery.\n" },
];
