import type { Command } from "commander";

export function recordCommand(_program: Command): void {}
