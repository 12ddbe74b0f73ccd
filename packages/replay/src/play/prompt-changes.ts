import { canonicalJson, type ModelCall, type Run, type ToolDefinition } from "@spanreel/trace";
import { createRedactor } from "@spanreel/trace/redact";
import { holdsPlaceholder, PLACEHOLDER } from "@spanreel/trace/redact/placeholder";
import type { ProgramTraffic } from "../golden/recording.ts";
import type { Problem } from "../result.ts";

type Pair = { was: ModelCall; now: ModelCall; step: number };

function pairsOf(baseline: Run, run: Run): Pair[] {
  return baseline.steps.flatMap((was, index) => {
    const now = run.steps[index];
    return was.type === "model" && now?.type === "model" && !was.subAgent
      ? [{ was, now, step: index + 1 }]
      : [];
  });
}

/** The first change to what the model is shown, after which the recorded replies prove nothing. */
export function promptChange(baseline: Run, run: Run, comparesTools = true): Problem | null {
  const [asked, askedNow] = [baseline, run].map(
    ({ steps }) => steps.find((step) => step.type === "user")?.text ?? "",
  );
  if (!isSame(asked?.trim() ?? "", askedNow?.trim() ?? "")) return stale("The task", 1);

  let checked: Pair | undefined;
  for (const pair of pairsOf(baseline, run)) {
    const { was, now, step } = pair;
    if (
      was.system === checked?.was.system &&
      now.system === checked.now.system &&
      was.tools === checked.was.tools &&
      now.tools === checked.now.tools
    )
      continue;
    checked = pair;
    if (!isSame(was.system ?? "", now.system ?? "")) return stale("The system prompt", step);
    const names =
      comparesTools && was.tools ? [...was.tools, ...(now.tools ?? [])].map(({ name }) => name) : [];
    const changed = names.find((name) => !isSame(shownOf(was.tools, name), shownOf(now.tools, name)));
    if (changed) return stale(`The tool ${changed}`, step);
  }
  return null;
}

export function exampleChange(
  was: ProgramTraffic | undefined,
  now: ProgramTraffic | undefined,
): Problem | null {
  if (!was || !now) return null;
  const isAlike =
    was.shown.length === now.shown.length && was.shown.every((text, at) => isSame(text, now.shown[at] ?? ""));
  return isAlike ? null : stale("An earlier turn of the prompt, or the schema of a reply,", 1);
}

/** A program has no guard of ours to reject the call, so the recorded reply would hide that its tool has gone. */
export function lostTool(baseline: Run, run: Run): Problem | null {
  for (const { was, now, step } of pairsOf(baseline, run)) {
    const lost = was.calls.find(({ name }) => shownOf(was.tools, name) && !shownOf(now.tools, name));
    if (lost)
      return { step, message: `The model calls ${lost.name} here, and the program no longer offers it.` };
  }
  return null;
}

function stale(what: string, step: number): Problem {
  return {
    step,
    message: `${what} has changed since the recording, which proves nothing about it. Replay with --model, and --update to record again.`,
  };
}

function shownOf(tools: readonly ToolDefinition[] | null, name: string): string {
  const tool = tools?.find((candidate) => candidate.name === name);
  return tool ? canonicalJson([tool.description || null, tool.parameters]) : "";
}

/**
 * A recording holds placeholders where the live text holds secrets or personal data. Any secret is as good as
 * another, since CI may have its own, but personal data has to be the same.
 */
export function isSame(recorded: string, live: string): boolean {
  if (recorded === live || !holdsPlaceholder(recorded + live)) return recorded === live;
  const [was, now] = [createRedactor().text(recorded), createRedactor().text(live)];
  const secrets = new Set(now.match(PLACEHOLDER));
  return [now, createRedactor({ personalData: true }).text(live)].some((text) => {
    const wanted = was.matchAll(PLACEHOLDER);
    const withRecordedSecrets = text.replace(PLACEHOLDER, (found) => {
      const inItsPlace = wanted.next().value?.[0] ?? found;
      return secrets.has(found) ? inItsPlace : found;
    });
    return withRecordedSecrets === was;
  });
}
