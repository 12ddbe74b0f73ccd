import type { Command } from "commander";

export function compareCommand(_program: Command): void {}
