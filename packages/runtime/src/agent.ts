import { randomUUID } from "node:crypto";
import { PassThrough } from "node:stream";
import type { Turn } from "@spanreel/models";
import { checkConfig } from "./check-config.ts";
import type { AgentConfig, RunOptions } from "./config.ts";
import type { RunEvent } from "./events.ts";
import { type RunResult, runAgent } from "./run-agent.ts";
import type { Tool } from "./tools/tool.ts";

export type StreamEvent = RunEvent | { type: "end"; result: RunResult };

export interface Agent {
  readonly config: AgentConfig;
  run(task: string, options?: RunOptions): Promise<RunResult>;
  /** The run's events as they happen, and last its result. Leaving the loop early aborts the run. */
  stream(task: string, options?: RunOptions): AsyncIterable<StreamEvent>;
  conversation(options?: RunOptions): Conversation;
}

/** Runs that follow on from each other. Each is a trace of its own, and they share a conversation id. */
export interface Conversation {
  readonly id: string;
  send(task: string, options?: RunOptions): Promise<RunResult>;
}

export function defineAgent(config: AgentConfig): Agent {
  checkConfig(config);
  return {
    config,
    run: (task, options) => runAgent(config, task, options),
    stream: (task, options) => streamRun(config, task, options),
    conversation: (options) => startConversation(config, options),
  };
}

async function* streamRun(
  config: AgentConfig,
  task: string,
  options: RunOptions = {},
): AsyncIterable<StreamEvent> {
  const events = new PassThrough({ objectMode: true });
  const left = new AbortController();
  const signal = AbortSignal.any([left.signal, ...(options.signal ? [options.signal] : [])]);
  function onEvent(event: RunEvent): void {
    options.onEvent?.(event);
    if (events.writable) events.write(event);
  }
  runAgent(config, task, { ...options, signal, onEvent }).then(
    (result) => events.writable && events.end({ type: "end", result }),
    (error) => events.destroy(error),
  );
  try {
    yield* events;
  } finally {
    left.abort();
  }
}

function startConversation(config: AgentConfig, shared: RunOptions = {}): Conversation {
  const id = shared.conversationId ?? randomUUID();
  const created: Tool[] = [];
  let history: Promise<readonly Turn[]> = Promise.resolve(shared.history ?? []);
  return {
    id,
    send(task, options): Promise<RunResult> {
      const before = history;
      const result = before.then((turns) =>
        runAgent(config, task, { ...shared, ...options, conversationId: id, history: turns }, {}, created),
      );
      history = result.then(
        ({ messages }) => messages,
        () => before,
      );
      return result;
    },
  };
}
