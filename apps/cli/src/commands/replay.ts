import type { Command } from "commander";

export function replayCommand(_program: Command): void {}
