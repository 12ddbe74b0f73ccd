import { appendFileSync } from "node:fs";
import { parseJson, type RequestedCall, stringifyJson } from "@spanreel/trace";
import type { Harness } from "../harness.ts";
import type { ToolResult } from "../tools/tool-result.ts";

/** Without a result it asks for one, and with one it reports it. */
export interface ToolQuestion {
  call: RequestedCall;
  result?: ToolResult;
}

/**
 * Tells a replay that these tools ask before they run, so that their calls may reach the program. It goes through a
 * file, since a request could arrive after the program's first model call.
 */
export function announceGuarded(names: readonly string[]): void {
  const path = process.env.SPANREEL_GUARDED_TOOLS;
  if (path) appendFileSync(path, names.map((name) => `${name}\n`).join(""));
}

/** In a program that `spanreel replay` or `record` started, a tool runs only if that command says that it may. */
export function replayedTools(url: string): NonNullable<Harness["execute"]> {
  async function ask(question: ToolQuestion): Promise<ToolResult | null> {
    const response = await fetch(`${url}/tools`, { method: "POST", body: stringifyJson(question) });
    if (!response.ok)
      throw new Error(`The replay did not answer for ${question.call.name}: HTTP ${response.status}.`);
    return parseJson(await response.text()) as ToolResult | null;
  }

  return async (call, _, real) => {
    const recorded = await ask({ call });
    if (recorded) return recorded;
    const result = await real();
    await ask({ call, result });
    return result;
  };
}
