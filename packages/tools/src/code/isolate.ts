import { ToolError } from "@spanreel/runtime";
import { messageOf } from "@spanreel/trace";
import { cutToSize } from "../result-size.ts";

export interface Program {
  code: string;
  /** The JSON of the global `args`. */
  args: string;
  parseOnly: boolean;
  /** The names of the tools that it may call. */
  tools: readonly string[];
  memoryMb: number;
  maxOutput: number;
}

export interface Host {
  timeoutMs: number;
  signal: AbortSignal;
  callTool(name: string, json: string): Promise<string>;
}

export type IsolateMessage =
  | { type: "started" }
  | { type: "call"; name: string; json: string }
  | { type: "ended"; output: string; error: string | undefined }
  | { type: "crashed"; cause: string };

export interface CallReply {
  ok: boolean;
  text: string;
}

/** An interpreter that runs one program, away from the agent's thread. */
export interface Isolate {
  reply(reply: CallReply): void;
  /** Works whatever the code is doing. */
  end(): Promise<unknown>;
}

export interface Language {
  name: string;
  /** What the model is told of the argument that holds its code. */
  codeHint: string;
  /** How its code puts out text: "logs" or "prints". */
  outputVerb: string;
  /** What the model is told of the code that it may write. */
  guide: string;
  /** What the model is told of calling these tools. */
  callingGuide(tools: readonly string[]): string;
  start(program: Program, report: (message: IsolateMessage) => void): Isolate;
}

/** Runs a program in a new isolate, answers its tool calls, and returns what it printed. */
export async function runInIsolate(language: Language, program: Program, host: Host): Promise<string> {
  const { timeoutMs, signal } = host;
  signal.throwIfAborted();
  let isolate: Isolate | undefined;
  let timer: NodeJS.Timeout | undefined;
  const finished = new AbortController();

  async function answer(name: string, json: string): Promise<void> {
    const reply: CallReply = await host.callTool(name, json).then(
      (text) => ({ ok: true, text }),
      (error) => ({ ok: false, text: messageOf(error) }),
    );
    if (!finished.signal.aborted) isolate?.reply(reply);
  }

  try {
    return await new Promise<string>((resolve, reject) => {
      const fail = (message: string): void => reject(new ToolError("code-error", cutToSize(message)));
      signal.addEventListener("abort", () => reject(signal.reason), { signal: finished.signal });
      isolate = language.start(program, (message) => {
        if (finished.signal.aborted) return;
        switch (message.type) {
          case "started":
            timer = setTimeout(
              fail,
              timeoutMs,
              `The code was stopped after ${timeoutMs} ms. Does it loop forever?`,
            );
            return;
          case "call":
            return void answer(message.name, message.json);
          case "crashed":
            if (timer) return fail(`The code crashed its interpreter: ${message.cause}`);
            // No rewriting of the code would help, so the healer is not asked for one.
            return reject(new ToolError("unknown", `${language.name} could not start: ${message.cause}`));
          case "ended":
            if (message.error === undefined) return resolve(cutToSize(message.output));
            fail(message.output ? `${message.error}\nIt had printed:\n${message.output}` : message.error);
        }
      });
    });
  } finally {
    clearTimeout(timer);
    finished.abort();
    await isolate?.end();
  }
}
