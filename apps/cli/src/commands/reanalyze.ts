import type { Command } from "commander";

export function reanalyzeCommand(_program: Command): void {}
