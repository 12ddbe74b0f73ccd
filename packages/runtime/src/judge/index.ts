export { type Judgement, judgeRun } from "./judge-run.ts";
export { judge } from "./live.ts";
export { judgeRubric, type RubricVerdict } from "./rubric.ts";
