export { type Judgement, judgeRun } from "./judge-run.ts";
export { judgeRubric, type RubricVerdict } from "./rubric.ts";
