export { Budget } from "@spanreel/replay/play/budget";
export type { ReplayOptions } from "@spanreel/replay/play/options";
export { replay } from "@spanreel/replay/replay";
export type { CaseResult, Verdict } from "@spanreel/replay/result";
