import type { Detector, Settings } from "@spanreel/detect";
import type { PriceOverrides } from "@spanreel/trace";
import { Option } from "commander";

export interface AnalysisFlags {
  settings?: string;
  detectors?: string;
  prices?: string;
}

export interface Analysis {
  settings?: Settings;
  detectors?: Detector[];
  prices?: PriceOverrides;
}

export function settingsOption(): Option {
  return new Option("--settings <file>", "thresholds, mutes and rules in shadow, in YAML or JSON").env(
    "SPANREEL_SETTINGS",
  );
}

export function detectorsOption(): Option {
  return new Option("--detectors <file>", "a module that exports rules of your own");
}

export function pricesOption(): Option {
  return new Option("--prices <file>", "prices for models that the built-in list lacks").env(
    "SPANREEL_PRICES",
  );
}

export async function loadAnalysis({ settings, detectors, prices }: AnalysisFlags): Promise<Analysis> {
  const analysis: Analysis = {};
  if (settings) analysis.settings = await (await import("@spanreel/detect/files")).loadSettings(settings);
  if (detectors) analysis.detectors = await (await import("@spanreel/detect/files")).loadDetectors(detectors);
  if (prices) analysis.prices = await (await import("@spanreel/trace/files")).loadPrices(prices);
  return analysis;
}
