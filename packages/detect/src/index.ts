export { DEFAULT_THRESHOLDS, type Settings } from "./agent-settings.ts";
export { DETECTORS_VERSION, type DetectOptions, detect, openQuestions } from "./detect.ts";
export { mayNeedCode } from "./facts/asked/request.ts";
export { pathsIn, scriptIn } from "./facts/calls/arguments.ts";
export type { Call } from "./facts/calls/call.ts";
export { hasFailed } from "./facts/calls/call.ts";
export { effectOf } from "./facts/calls/effect.ts";
export { isFailure } from "./facts/calls/failure.ts";
export { findInstruction } from "./facts/calls/instruction.ts";
export { itemsIn } from "./facts/calls/listing.ts";
export type { Answered, Fact, Question } from "./facts/fact.ts";
export type { Facts } from "./facts/facts.ts";
export { nearestName } from "./facts/text/nearest-name.ts";
export { isInScope } from "./facts/text/paths.ts";
export { WARNING_MARK } from "./facts/text/structure.ts";
export { leavesOf } from "./facts/text/values.ts";
export { type Coverage, coverageOf } from "./facts/work/coverage.ts";
export { arrange, isMuted, toFinding } from "./findings.ts";
export { describeKind, KINDS, MODES } from "./kinds.ts";
export { forgetSteps } from "./memo.ts";
export { withRemarks } from "./remarks.ts";
export {
  type Detector,
  defineDetector,
  defineRule,
  type Observation,
  type Report,
  type Rule,
  type RunDetector,
} from "./rule.ts";
export { argumentProblems, checkArguments } from "./schema/check-arguments.ts";
export { BUILT_IN_NAMES, kindSchema, parseSettings, settingsSchema } from "./settings.ts";
