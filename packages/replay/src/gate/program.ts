import { spawn } from "node:child_process";
import { once } from "node:events";
import { messageOf } from "@spanreel/trace";
import { excerpt } from "../wording.ts";

const KEPT_OUTPUT = 2000;

export interface Launch {
  command: readonly string[];
  folder: string;
  env: NodeJS.ProcessEnv;
  /** Ends the program, and all that it has started. */
  signal: AbortSignal;
}

/** Runs the user's program, with no shell. Gives how it failed, or null. */
export async function runProgram({
  command: [program = "", ...args],
  folder,
  env,
  signal,
}: Launch): Promise<string | null> {
  // In a group of its own, so that whatever it starts can be ended with it.
  const detached = process.platform !== "win32";
  let pid: number | undefined;
  function end(): void {
    try {
      if (pid) process.kill(detached ? -pid : pid, "SIGKILL");
    } catch {
      // It has ended by itself.
    }
  }

  process.once("exit", end);
  signal.addEventListener("abort", end);
  try {
    signal.throwIfAborted();
    const child = spawn(program, args, { cwd: folder, env, detached, stdio: ["ignore", "ignore", "pipe"] });
    let output = "";
    pid = child.pid;
    child.once("exit", end);
    child.stderr.setEncoding("utf8").on("data", (text) => {
      output = (output + text).slice(-KEPT_OUTPUT);
    });
    const [code, killedBy] = await once(child, "close", { signal });
    return code === 0
      ? null
      : `The program ended with ${code ?? killedBy}. ${excerpt(lastWordsIn(output), 300)}`.trim();
  } catch (error) {
    return signal.aborted
      ? "The program did not end."
      : `Cannot start ${program} in ${folder}: ${messageOf(error)}`;
  } finally {
    process.off("exit", end);
    signal.removeEventListener("abort", end);
    end();
  }
}

function lastWordsIn(output: string): string {
  const isError = (line: string): boolean => /error|exception/i.test(line) && !/^\s+at /.test(line);
  return output.trim().split("\n").findLast(isError) ?? output.slice(-200);
}
