import {
  isObject,
  type Json,
  type ModelCall,
  type Run,
  type Step,
  stringifyJson,
  type ToolDefinition,
  withSortedKeys,
} from "@spanreel/trace";
import { type GoldenCase, tasksOf } from "../golden/golden-set.ts";
import type { Masks } from "../masks/masks.ts";
import type { Problem, WordChange } from "../result.ts";
import type { Driver } from "./baseline.ts";
import { isHelper } from "./inner-steps.ts";
import type { Played } from "./options.ts";
import { settingsChange } from "./settings-change.ts";

export type Prompt = Pick<ModelCall, "system" | "tools" | "settings">;

/** Frameworks add these to a tool's schema on its way to the model, after a trace has copied it. */
const ADDED_ON_THE_WIRE = new Set(["$schema", "title", "additionalProperties"]);

/** Finds changes to what the model is shown, after which the recorded replies prove nothing. */
export class PromptChanges {
  readonly #golden: GoldenCase;
  readonly #driver: Driver;
  readonly #masks: Masks;
  /** A trace is not the wire: what it lacks may well have been sent. */
  readonly #isFromTrace: boolean;

  constructor(golden: GoldenCase, driver: Driver, masks: Masks) {
    this.#golden = golden;
    this.#driver = driver;
    this.#masks = masks;
    this.#isFromTrace = driver === "command" && golden.recording?.program === undefined;
  }

  /** The first change in a whole run. */
  inPlay(
    baseline: Run,
    steps: readonly Step[],
    { change: unseen, program }: Pick<Played, "change" | "program">,
  ): Problem | null {
    let checked: [Prompt, Prompt] | undefined;
    for (const [index, was] of baseline.steps.entries()) {
      const now = steps[index];
      let change: Problem | null = null;
      if (was.type === "user" && now?.type === "user") change = this.inWords(was.text, now.text, index);
      if (was.type === "model" && now?.type === "model" && !isHelper(was)) {
        // The built-in loop keeps the first prompt throughout, where a framework may have varied it from call to call.
        if (
          checked &&
          (this.#driver === "built-in" || (isIdentical(was, checked[0]) && isIdentical(now, checked[1])))
        )
          continue;
        checked = [was, now];
        change = this.inPrompt(was, now, index);
      }
      if (change) return change;
    }
    return unseen ?? this.inTasks() ?? (program ? this.inExamples(program.shown) : null);
  }

  /** A date or an id that a person has edited in a case is a change, though a mask would hide it. */
  inTasks(): Problem | null {
    const { recording } = this.#golden;
    const [was, now] = [recording?.turns ?? [recording?.task], tasksOf(this.#golden)];
    if (!recording) return null;
    if (was.length !== now.length) return stale("The number of turns", 0);
    const edited = now.findIndex(
      (task, turn) => !was[turn]?.includes(task.trim()) && was[turn]?.trim() !== task.trim(),
    );
    if (edited < 0) return null;
    const diff: WordChange[] = [
      { change: "removed", text: was[edited] ?? "" },
      { change: "added", text: now[edited] ?? "" },
    ];
    return stale(edited === 0 ? "The task" : `Turn ${edited + 1}`, 0, diff);
  }

  inWords(was: string, now: string, index: number): Problem | null {
    const diff = this.#masks.compare(was.trim(), now.trim());
    if (!diff) return null;
    const problem = stale(index === 0 ? "The task" : "A message to the model", index, diff);
    const isWrapped = this.#isFromTrace && index === 0 && now.includes(was.trim());
    const advice =
      " If the program adds words to its task, the trace had them too: take them out of the case's `task`.";
    return isWrapped ? { ...problem, message: problem.message + advice } : problem;
  }

  inPrompt(was: Prompt, now: Prompt, index: number): Problem | null {
    const isLacking = this.#isFromTrace && was.system === null;
    const diff = isLacking ? null : this.#masks.compare(was.system ?? "", now.system ?? "");
    if (diff) return stale("The system prompt", index, diff);
    const tools = this.#driver !== "built-in" && was.tools ? [...was.tools, ...(now.tools ?? [])] : [];
    for (const name of new Set(tools.map((tool) => tool.name))) {
      const [before, after] = [was, now].map((prompt) => prompt.tools?.find((tool) => tool.name === name));
      const changed = this.#masks.compare(this.#textOf(before, before), this.#textOf(after, before));
      if (changed) return stale(`The tool ${name}`, index, changed);
    }
    const setting =
      was.settings && now.settings && settingsChange(was.settings, now.settings, this.#isFromTrace);
    return setting ? stale(setting.what, index, setting.diff) : null;
  }

  /** Worked examples, and the schemas that replies are to follow. With `isPartial`, more may be yet to come. */
  inExamples(shown: readonly string[], isPartial = false): Problem | null {
    const recorded = this.#golden.recording?.program?.shown;
    if (!recorded) return null;
    const gone = recorded.filter((was) => !shown.some((now) => this.#masks.areAlike(was, now)));
    const added = shown.filter((now) => !recorded.some((was) => this.#masks.areAlike(was, now)));
    if (added.length === 0 && (isPartial || gone.length === 0)) return null;
    const diff = this.#masks.compare(gone[0] ?? "", added[0] ?? "") ?? undefined;
    return stale("An earlier turn of the prompt, or the schema of a reply,", 0, diff);
  }

  /** What a program's recording does not hold, and so is not compared. */
  lacking({ steps }: Run): string[] {
    const calls = this.#driver === "command" ? steps.filter((step) => step.type === "model") : [];
    const traced = this.#isFromTrace ? calls : [];
    const tools = traced.flatMap((call) => call.tools ?? []);
    const lacks = {
      "the system prompt": traced.some(({ system }) => system === null),
      "the list of tools": traced.some((call) => call.tools === null),
      "the tools' descriptions": tools.some(({ description }) => description === null),
      "the tools' parameters": tools.some(({ parameters }) => parameters === null),
      "the model that was asked for": calls.some(({ settings }) => settings?.model === undefined),
      "the sampling settings": calls.some(
        ({ settings }) => !settings || (this.#isFromTrace && settings.temperature === undefined),
      ),
    };
    return Object.entries(lacks).flatMap(([what, isLacking]) => (isLacking ? what : []));
  }

  /** A tool as the model is told of it, less whatever the `recorded` one lacks. */
  #textOf(tool: ToolDefinition | undefined, recorded: ToolDefinition | undefined): string {
    if (!tool) return "";
    const holds = (field: "description" | "parameters"): boolean =>
      !this.#isFromTrace || recorded?.[field] !== null;
    const schema = this.#isFromTrace ? withoutAdditions(tool.parameters) : tool.parameters;
    const parameters = holds("parameters") && schema && stringifyJson(withSortedKeys(schema));
    return [`${tool.name}:`, holds("description") && tool.description, parameters].filter(Boolean).join(" ");
  }
}

/** A program has no guard of ours to reject the call, so the recorded reply would hide that its tool has gone. */
export function lostTool({ steps: recorded }: Run, steps: readonly Step[]): Problem | null {
  const gone = new Set<string>();
  for (const [index, was] of recorded.entries()) {
    const now = steps[index];
    if (was.type !== "model") continue;
    // A round that the gate answered by itself has the recorded list, which says nothing of the program's.
    if (now?.type === "model" && now.tools !== was.tools) {
      for (const { name } of was.tools ?? was.calls) {
        if (now.tools?.some((tool) => tool.name === name)) gone.delete(name);
        else gone.add(name);
      }
    }
    const lost = was.calls.find(({ name }) => gone.has(name));
    if (lost)
      return {
        step: index + 1,
        message: `The model calls ${lost.name} here, and the program no longer offers it.`,
      };
  }
  return null;
}

export function stale(what: string, index: number, diff?: WordChange[]): Problem {
  return {
    step: index + 1,
    message: `${what} has changed since the recording, which proves nothing about it. Replay with --model, and --update to record again.`,
    ...(diff && { diff }),
  };
}

function isIdentical(a: Prompt, b: Prompt): boolean {
  return a.system === b.system && a.tools === b.tools && a.settings === b.settings;
}

function withoutAdditions(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(withoutAdditions);
  if (!isObject(schema)) return schema;
  // A property that is called `title` is an object, where the keyword is not.
  const kept = Object.entries(schema).filter(
    ([key, value]) => !ADDED_ON_THE_WIRE.has(key) || isObject(value),
  );
  return Object.fromEntries(kept.map(([key, value]) => [key, withoutAdditions(value)]));
}
