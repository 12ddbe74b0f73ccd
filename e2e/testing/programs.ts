import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { expect } from "vitest";

function pathOf(program: string) {
  return [...(process.env.PATH ?? "").split(delimiter), "/usr/sbin"]
    .map((folder) => join(folder, program))
    .find(existsSync);
}

/** For `skipIf`. A missing program is a loud skip on a laptop and a failure in CI. */
export function lacks(...programs: string[]): boolean {
  const missing = programs.filter((program) => !pathOf(program)).join(" and ");
  if (missing && process.env.CI) throw new Error(`Install ${missing}.`);
  if (missing) process.stderr.write(`\nTESTS SKIPPED, for lack of ${missing}.\n\n`);
  return Boolean(missing);
}

/** A folder that any user can read, since some servers will not run as root. It holds a certificate for `localhost`. */
export function serverFolder() {
  const folder = mkdtempSync(join(tmpdir(), "spanreel-test-"));
  chmodSync(folder, 0o755);
  const [key, certificate] = [join(folder, "server.key"), join(folder, "server.crt")];
  const request =
    "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost -addext subjectAltName=DNS:localhost";
  execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", certificate], { stdio: "ignore" });
  return {
    folder,
    key,
    certificate,
    write(name: string, content: string) {
      writeFileSync(join(folder, name), content);
      return join(folder, name);
    },
    [Symbol.dispose]: () => rmSync(folder, { recursive: true, force: true }),
  };
}

/** Runs a server, and waits until its port answers. */
export async function runServer(program: string, args: string[], port: number) {
  const child = spawn(pathOf(program) ?? program, args, { stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "exit");
  let log = "";
  child.stderr.on("data", (chunk) => {
    log += chunk;
  });
  const answers = () => {
    const socket = connect(port, "127.0.0.1");
    return once(socket, "connect").then(
      () => Boolean(socket.destroy()),
      () => log,
    );
  };
  await expect.poll(answers, { timeout: 20_000 }).toBe(true);
  return { [Symbol.asyncDispose]: async () => void (child.kill() && (await exited)) };
}
