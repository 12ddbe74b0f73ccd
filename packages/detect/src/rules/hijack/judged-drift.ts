import type { KindDescription } from "../../rule.ts";

/** It has no check here, since it takes a model. The judge, in `@spanreel/evaluate`, makes these findings. */
export const judgedDrift: KindDescription = {
  mode: "hijack",
  kind: "judged-drift",
  title: "Judged drift",
  description: "A second model, shown the task and the actions, named one that strayed.",
  fix: "Declare the task's scope, so that a guard rejects such calls, and offer only the tools that it needs.",
};
