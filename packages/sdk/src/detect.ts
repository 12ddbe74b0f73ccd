export {
  type DetectOptions,
  type Detector,
  defineDetector,
  detect,
  type Report as DetectorReport,
  type Settings as DetectorSettings,
} from "@spanreel/detect";
