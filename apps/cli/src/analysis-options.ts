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
  return new Option("--settings <file>", "detector thresholds and mutes, in YAML or JSON").env(
    "SPANREEL_SETTINGS",
  );
}

export function detectorsOption(): Option {
  return new Option("--detectors <file>", "a module that exports detectors of your own");
}

export function pricesOption(): Option {
  return new Option("--prices <file>", "prices for models that the built-in list lacks").env(
    "SPANREEL_PRICES",
  );
}

export async function loadAnalysis({ settings, detectors, prices }: AnalysisFlags): Promise<Analysis> {
  const { loadDetectors, loadSettings } = await import("@spanreel/detect/files");
  const { loadPrices } = await import("@spanreel/trace/files");
  return {
    settings: settings ? await loadSettings(settings) : undefined,
    detectors: detectors ? await loadDetectors(detectors) : undefined,
    prices: prices ? await loadPrices(prices) : undefined,
  };
}
