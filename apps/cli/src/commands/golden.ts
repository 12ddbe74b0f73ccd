import type { Command } from "commander";

export function goldenCommand(_program: Command): void {}
