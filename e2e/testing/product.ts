import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { parseJson, stringifyJson } from "@spanreel/trace";

export const ROOT = resolve(import.meta.dirname, "../..");
export const CLI = join(ROOT, "dist/cli.js");

/** Nothing of the developer's own: no key, no database, and no server that happens to be running. */
const CLEAN = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(?:SPANREEL|ANTHROPIC|OPENAI|OTEL|DATABASE|GITHUB)_/.test(name),
  ),
);

interface Options {
  cwd?: string;
  env?: Record<string, string | undefined>;
}

export function launch(program: string, args: string[], { cwd = ROOT, env }: Options = {}) {
  return spawn(program, args, {
    cwd,
    env: { ...CLEAN, NO_COLOR: "1", FORCE_COLOR: undefined, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
}

export async function exec(program: string, args: string[], options?: Options) {
  const child = launch(program, args, options);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return {
    code,
    stdout,
    stderr,
    output: stdout + stderr,
    lines: () => stdout.trim().split("\n").map(parseJson),
  };
}

/** Runs the built command. A replay uploads only to a server that the test names. */
export function spanreel(args: string[], options: Options = {}) {
  const isAlone = ["replay", "compare"].includes(args[0] ?? "") && !options.env?.SPANREEL_URL;
  return exec(process.execPath, [CLI, ...args, ...(isAlone ? ["--no-upload"] : [])], options);
}

export type Server = Awaited<ReturnType<typeof serve>>;

export function serve(env: Options["env"], ...flags: string[]) {
  return serveWith(CLI, env, "--grpc-port", "0", ...flags);
}

/** The same for any build of the command. */
export async function serveWith(cli: string, env: Options["env"], ...flags: string[]) {
  const child = launch(process.execPath, [cli, "serve", "--port", "0", ...flags], { env });
  const exited = once(child, "exit");
  let log = "";
  child.stderr.on("data", (chunk) => {
    log += chunk;
  });
  const banner = await new Promise<string>((started, failed) => {
    child.stdout.on("data", (chunk) => started(String(chunk)));
    exited.then(() => failed(new Error(`The server did not start: ${log}`)));
  });
  const [url, , grpcUrl] = banner.match(/http:\S+/g) ?? [];
  const adminKey = env?.SPANREEL_ADMIN_KEY;

  async function api(method: string, path: string, body?: unknown, headers = {}) {
    const all = { ...(adminKey && { authorization: `Bearer ${adminKey}` }), ...headers };
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: all,
      body: body === undefined ? null : stringifyJson(body),
    });
    const reply = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${reply}`);
    return parseJson(reply || "null");
  }

  return {
    url,
    grpcUrl,
    banner,
    api,
    pid: child.pid,
    log: () => log,
    env: { SPANREEL_URL: url, SPANREEL_API_KEY: adminKey },
    get: (path: string, headers = {}) => api("GET", path, undefined, headers),
    post: (body: Uint8Array | string, headers = {}, path = "/v1/traces") =>
      fetch(url + path, {
        method: "POST",
        body,
        headers: { "content-type": "application/x-protobuf", ...headers },
      }),
    /** Waits until every trace has been analysed, and gives the counts. */
    async settled(headers = {}) {
      for (;;) {
        const stats = await api("GET", "/stats", undefined, headers).catch(() => null);
        if (stats?.pendingAnalysis === 0) return stats;
        if (child.exitCode !== null) throw new Error(`The server has ended: ${log}`);
        await setTimeout(25);
      }
    },
    async stop(signal: NodeJS.Signals = "SIGINT") {
      child.kill(signal);
      return (await exited)[0];
    },
  };
}

/** A user's folder, in which `spanreel` and the packages that the examples use can be imported. */
export function project(files: Record<string, string> = {}) {
  const outer = mkdtempSync(join(tmpdir(), "spanreel-test-"));
  const folder = join(outer, "project");
  mkdirSync(join(folder, "node_modules"), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(outer, "node_modules"));
  symlinkSync(ROOT, join(folder, "node_modules/spanreel"));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return {
    folder,
    path: (name: string) => join(folder, name),
    read: (name: string) => readFileSync(join(folder, name), "utf8"),
    /** Replaces some text in a file, and gives a function that puts it back. */
    edit(name: string, from: string | RegExp, to: string) {
      const before = readFileSync(join(folder, name), "utf8");
      if (before.replace(from, to) === before) throw new Error(`${name} does not hold ${from}`);
      writeFileSync(join(folder, name), before.replace(from, to));
      return () => writeFileSync(join(folder, name), before);
    },
    [Symbol.dispose]: () => rmSync(outer, { recursive: true, force: true }),
  };
}
