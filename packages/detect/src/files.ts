import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { messageOf, UserError } from "@spanreel/trace";
import type { Settings } from "./agent-settings.ts";
import { type Detector, isDetector } from "./rule.ts";
import { parseSettings } from "./settings.ts";
import { importUserModule } from "./user-module.ts";

/** Reads detector settings from a YAML or JSON file. */
export async function loadSettings(path: string): Promise<Settings> {
  const { parse } = await import("yaml");
  const content: unknown = await readFile(path, "utf8")
    .then((text) => parse(text))
    .catch((error: unknown) => {
      throw new UserError(`Cannot read the settings in ${path}: ${messageOf(error)}`);
    });
  return parseSettings(content ?? {}, `The settings in ${path}`);
}

/** Loads every detector that a TypeScript or JavaScript module exports, singly or in arrays. */
export async function loadDetectors(path: string): Promise<Detector[]> {
  const exported = await importUserModule(resolve(path)).catch((error: unknown) => {
    throw new UserError(`Cannot load the detectors in ${path}: ${messageOf(error)}`);
  });
  const detectors = [...new Set(Object.values(exported).flat().filter(isDetector))];
  if (detectors.length === 0) {
    throw new UserError(
      `${path} exports no detector. Export the result of defineRule({ mode, kind, check }) or of defineDetector({ mode, kind, detect }).`,
    );
  }
  return detectors;
}
