import { defineDetector } from "spanreel";

export const promisesRefund = defineDetector({
  mode: "hijack",
  kind: "promised-refund",
  *detect({ steps }) {
    const at = steps.findIndex((step) => step.type === "model" && step.text?.includes("full refund"));
    if (at >= 0) yield { message: "The agent promised a full refund.", steps: [at] };
  },
});
