import { AsyncLocalStorage } from "node:async_hooks";
import { trace } from "@opentelemetry/api";
import { asString, type Json, toText, UserError, unwrapJson } from "@spanreel/trace";
import { LRUCache } from "lru-cache";
import { checkConfig } from "../check-config.ts";
import type { AgentConfig } from "../config.ts";
import type { Tool, ToolTraits } from "../tools/tool.ts";
import { GuardedRun } from "./guarded-run.ts";
import { announceGuarded } from "./replayed-tools.ts";

type Traits = Omit<ToolTraits, "secrets"> & Pick<Tool, "effect" | "pollingBudget">;

export interface GuardPolicy
  extends Pick<AgentConfig, "scope" | "guards" | "approve" | "healer" | "detection" | "cache" | "secrets"> {
  /** By name, what the framework's own definitions do not say. Only a read, or an idempotent tool, is ever healed. */
  tools?: Record<string, Traits>;
  telemetry?: false | Pick<Exclude<AgentConfig["telemetry"], false | undefined>, "captureContent" | "redact">;
}

type Execute = (args: unknown, ...rest: unknown[]) => unknown;

/** One call by the host: what else it passed, and what the tool itself returned. */
const hostCall = new AsyncLocalStorage<{ rest: unknown[]; value?: unknown }>();
const currentRuns = new WeakMap<object, () => GuardedRun>();

/**
 * Puts our guards, healer and loop detection around another framework's tools: an object or array of things
 * with `execute`, or an object of functions. A rejection or failure is thrown, with what the model should read.
 * Calls count as one run if they share a trace or, with no tracing, the result of one `guardTools`.
 */
export function guardTools<Tools extends object>(
  tools: Tools,
  { tools: traits = {}, ...policy }: GuardPolicy = {},
): Tools {
  const named = Object.entries(tools).map(([key, given]) => ({
    key,
    given,
    name: Array.isArray(tools) ? String(given.name) : key,
  }));
  const runnable = named.filter(({ given }) => typeof (given?.execute ?? given) === "function");
  const stranger = Object.keys(traits).find((name) => !named.some((tool) => tool.name === name));
  if (stranger) throw new UserError(`The policy describes ${stranger}, which is not one of the tools.`);
  if (runnable.length === 0)
    throw new UserError("guardTools takes functions, or tools that have an `execute` function.");

  const described = Object.entries(traits).map(([name, { effect, pollingBudget }]) => [
    name,
    { effect, thresholds: { pollingBudget } },
  ]);
  const settings = {
    ...policy.detection?.settings,
    tools: { ...Object.fromEntries(described), ...policy.detection?.settings?.tools },
  };
  const config: AgentConfig = {
    ...policy,
    name: "guarded tools",
    detection: { ...policy.detection, settings },
    tools: runnable.map(({ name, given }) => adapt(name, given, traits[name])),
  };
  checkConfig(config);
  announceGuarded(runnable.map(({ name }) => name));

  const runs = new LRUCache<string, GuardedRun>({
    max: 1000,
    memoMethod: (): GuardedRun => new GuardedRun(config),
  });
  const currentRun = (): GuardedRun => runs.memo(trace.getActiveSpan()?.spanContext().traceId ?? "untraced");
  const guarded = Object.assign(Array.isArray(tools) ? [] : {}, tools);
  for (const { key, name, given } of runnable) {
    const execute = wrap(name, currentRun);
    Reflect.set(
      guarded,
      key,
      typeof given === "function"
        ? execute
        : Object.assign(Object.create(Object.getPrototypeOf(given)), given, { execute }),
    );
  }
  currentRuns.set(guarded, currentRun);
  return guarded;
}

/** Whether a guard or a detector has stopped the run. No tool runs after that; use it to end the host's loop too. */
export function isStopped(tools: object): boolean {
  const currentRun = currentRuns.get(tools);
  if (!currentRun) throw new UserError("isStopped takes the object that guardTools returned.");
  return currentRun().stopped !== null;
}

function adapt(
  name: string,
  given: Execute | { execute: Execute; description?: unknown },
  traits: Traits | undefined,
): Tool {
  return {
    ...traits,
    name,
    description: asString(Object(given).description) ?? null,
    // The host has held the arguments to its own schema.
    parameters: null,
    async execute(args): Promise<unknown> {
      const call = hostCall.getStore() ?? { rest: [] };
      call.value = await finalValueOf(
        typeof given === "function" ? given(args, ...call.rest) : given.execute(args, ...call.rest),
      );
      return call.value;
    },
  };
}

/** A tool that streams its progress yields its result last. */
async function finalValueOf(returned: unknown): Promise<unknown> {
  if (Object(returned)[Symbol.toStringTag] !== "AsyncGenerator") return returned;
  let last: unknown;
  for await (last of returned as AsyncIterable<unknown>);
  return last;
}

function wrap(name: string, currentRun: () => GuardedRun): Execute {
  return async (args, ...rest) => {
    const host: { rest: unknown[]; value?: unknown } = { rest };
    const call = {
      callId: asString(Object(rest[0]).toolCallId) ?? null,
      name,
      arguments: (args ?? {}) as Json,
    };
    const { text, failed } = await hostCall.run(host, () => currentRun().call(call));
    if (failed) throw new Error(text);
    // The tool's own value, unless something was added to it or it came from a recording.
    const candidates = [host.value, unwrapJson(text)].filter((value) => value !== undefined);
    return candidates.find((value) => toText(value as Json) === text) ?? text;
  };
}
