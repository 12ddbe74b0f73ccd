import type { Diagnosis, Run } from "@spanreel/trace";
import type { Detector } from "./detector.ts";
import type { Settings } from "./settings.ts";

/** Raised whenever a change to the detectors can change their findings, so that stored ones are redone. */
export const DETECTORS_VERSION = 1;

export interface DetectOptions {
  settings?: Settings;
  /** Run beside the built-in ones. */
  detectors?: readonly Detector[];
  /** How many model calls this agent's runs usually take. */
  usualModelCalls?: number;
}

export function detect(run: Run, _options: DetectOptions = {}): Diagnosis {
  return { findings: run.reportedFindings, cannotTell: [] };
}
