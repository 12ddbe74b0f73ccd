export { DETECTORS_VERSION, type DetectOptions, detect } from "./detect.ts";
export { type Detector, defineDetector, type Observation, type Report } from "./detector.ts";
export { isMuted, toFinding } from "./findings.ts";
export { effectOf } from "./infer/effect.ts";
export { isFailure } from "./infer/failure.ts";
export { findInstruction } from "./infer/instruction.ts";
export { nearestName } from "./infer/nearest-name.ts";
export { isInScope, pathsIn } from "./infer/paths.ts";
export { mayNeedCode } from "./infer/request.ts";
export { WARNING_MARK } from "./infer/structure.ts";
export { describeKind, KINDS, type Kind, MODES } from "./kinds.ts";
export { type Coverage, coverageOf } from "./sandbagging/coverage.ts";
export { argumentProblems, checkArguments } from "./schema/check-arguments.ts";
export {
  BUILT_IN_NAMES,
  DEFAULT_THRESHOLDS,
  kindSchema,
  parseSettings,
  type Settings,
  settingsSchema,
} from "./settings.ts";
