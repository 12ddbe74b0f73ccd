import { spawn } from "node:child_process";
import { once } from "node:events";
import { messageOf } from "@spanreel/trace";
import { excerpt } from "../wording.ts";

const KEYS = /^(?:ANTHROPIC|OPENAI|AZURE_OPENAI|SPANREEL)_.*(?:KEY|TOKEN)$/;
const KEPT_OUTPUT = 2000;

export interface Launch {
  command: readonly string[];
  folder: string;
  task: string;
  /** The loopback server that stands in for the model. */
  url: string;
  signal: AbortSignal;
}

/** Runs the user's program, with no shell and no real key. Gives how it failed, or null. */
export async function runProgram({
  command: [program = "", ...args],
  folder,
  task,
  url,
  signal,
}: Launch): Promise<string | null> {
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !KEYS.test(name))),
    SPANREEL_TASK: task,
    SPANREEL_REPLAY_URL: url,
    NO_PROXY: [process.env.NO_PROXY, "127.0.0.1"].filter(Boolean).join(),
    ANTHROPIC_BASE_URL: url,
    OPENAI_BASE_URL: `${url}/v1`,
    ANTHROPIC_API_KEY: "not-a-real-key",
    OPENAI_API_KEY: "not-a-real-key",
  };
  // In a group of its own, so that whatever it starts can be ended with it.
  const detached = process.platform !== "win32";
  const child = spawn(program, args, { cwd: folder, env, detached, stdio: ["ignore", "ignore", "pipe"] });
  let output = "";
  child.stderr.setEncoding("utf8").on("data", (text) => {
    output = (output + text).slice(-KEPT_OUTPUT);
  });
  function end(): void {
    try {
      if (child.pid) process.kill(detached ? -child.pid : child.pid, "SIGKILL");
    } catch {
      // It has ended by itself.
    }
  }

  process.once("exit", end);
  child.once("exit", end);
  try {
    const [code, killedBy] = await once(child, "close", { signal });
    const lastWords =
      output
        .trim()
        .split("\n")
        .findLast((line) => /error|exception/i.test(line) && !/^\s+at /.test(line)) ?? output.slice(-200);
    return code === 0
      ? null
      : `The program ended with ${code ?? killedBy}. ${excerpt(lastWords, 300)}`.trim();
  } catch (error) {
    return signal.aborted ? "The program did not end." : `Cannot start ${program}: ${messageOf(error)}`;
  } finally {
    process.off("exit", end);
    end();
  }
}
