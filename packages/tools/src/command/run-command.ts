import { type ExecFileException, execFile } from "node:child_process";
import { delimiter, isAbsolute } from "node:path";
import { type Tool, ToolError, tool } from "@spanreel/runtime";
import { z } from "zod";
import { Root } from "../files/root.ts";
import { cutToSize } from "../result-size.ts";
import { markInstructions } from "../untrusted.ts";
import { checkCommand } from "./check-command.ts";
import { parseCommand } from "./parse-command.ts";

export interface RunCommandOptions {
  /** Where commands run, and the folder that their arguments may not leave. */
  root: string;
  /** How a command may start: a program (`"ls"`), or a program and its first words (`"git status"`). */
  allow: readonly string[];
  /** Commands get `PATH` and these, and none of the agent's other variables. */
  env?: Record<string, string>;
  /** Default: 30 seconds. */
  timeoutMs?: number;
}

const MAX_OUTPUT_BYTES = 8 * 1024 * 1024;

/** `run_command`: one program from a list, with no shell. */
export function runCommand({ root: folder, allow, env, timeoutMs = 30_000 }: RunCommandOptions): Tool {
  const root = new Root(folder);
  return tool({
    name: "run_command",
    description: `Run one command in the workspace. There is no shell: no pipes, redirection, variables or glob expansion. Allowed: ${allow.join(", ")}.`,
    root: root.path,
    parameters: z.object({ command: z.string().max(4096).describe("The program and its arguments") }),
    async execute({ command }, { signal }) {
      const words = parseCommand(command);
      await checkCommand(words, allow, root);
      const [program = "", ...args] = words;
      const options = {
        cwd: root.path,
        env: { PATH: absolutePath(), ...env },
        timeout: timeoutMs,
        maxBuffer: MAX_OUTPUT_BYTES,
        killSignal: "SIGKILL",
        signal,
      } as const;
      return new Promise<string>((resolve, reject) => {
        execFile(program, args, options, (error, stdout, stderr) => {
          const output = markInstructions(cutToSize(stdout + stderr));
          if (!error) resolve(output || "The command succeeded, with no output.");
          // How grep and its kind say that nothing matched.
          else if (error.code === 1 && output === "") resolve("No output (exit status 1).");
          else reject(signal.aborted ? signal.reason : explain(error, program, output, timeoutMs));
        }).stdin?.end();
      });
    },
  });
}

/** A relative entry would run a file that the model wrote, under an allowed name. */
function absolutePath(): string {
  return (process.env.PATH ?? "").split(delimiter).filter(isAbsolute).join(delimiter) || "/usr/bin:/bin";
}

function explain(error: ExecFileException, program: string, output: string, timeoutMs: number): ToolError {
  if (error.code === "ENOENT") return new ToolError("unknown", `${program} is not installed.`);
  if (error.code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") {
    return new ToolError("unknown", `${program} was stopped for writing too much.\n${output}`);
  }
  if (error.killed) return new ToolError("timeout", `${program} timed out after ${timeoutMs} ms.\n${output}`);
  return new ToolError(
    "unknown",
    `${program} failed with exit status ${error.code ?? error.signal}.\n${output}`,
  );
}
