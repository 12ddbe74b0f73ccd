import { fork } from "node:child_process";
import { requirePeer } from "@spanreel/runtime/peer";
import { messageOf } from "@spanreel/trace";
import type { Isolate, Language } from "./isolate.ts";

const GUIDE = [
  "It is a subset of Python. The only modules are math, re, json and datetime.",
  "There is no class, yield, del, match, str.format or % formatting: use dicts, lists and f-strings.",
  "There is no open(), input(), clock, network or file system.",
].join(" ");

/** A tool's name may hold characters that a Python name may not. */
const asIdentifier = (tool: string): string => tool.replace(/\W/g, "_");

/**
 * Monty keeps the code from the host: it has no way to reach a file or a socket. It is native code, which cannot be
 * interrupted and which aborts when it runs out of stack or memory, so it gets a process and not only a thread.
 */
export function python(): Language {
  requirePeer("@pydantic/monty", "0.0.18", "Running Python");
  return {
    name: "Python",
    codeHint: "Python source",
    outputVerb: "prints",
    guide: GUIDE,
    callingGuide: (tools) =>
      `Call a tool as a function with keyword arguments, NAME(key=value), which returns its text; NAME is one of ${tools.map(asIdentifier).join(", ")}.`,
    start(program, report): Isolate {
      const child = fork(new URL("./python-process.js", import.meta.url), {
        env: {},
        execArgv: [],
        stdio: ["ignore", "ignore", "ignore", "ipc"],
        serialization: "advanced",
      });
      const closed = new Promise((resolve) => child.on("close", resolve));
      child.on("message", report);
      child.on("error", (error) => report({ type: "crashed", cause: messageOf(error) }));
      child.on("close", (code, signal) =>
        report({ type: "crashed", cause: `its process ended with ${signal ?? `exit code ${code}`}.` }),
      );
      const functions = new Map(program.tools.map((tool) => [asIdentifier(tool), tool]));
      if (child.connected) child.send({ ...program, functions });
      return {
        reply: (reply) => child.send(reply),
        end(): Promise<unknown> {
          child.kill("SIGKILL");
          return closed;
        },
      };
    },
  };
}
