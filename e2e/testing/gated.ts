import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { exec, project, spanreel } from "./product.ts";
import { provider } from "./provider.ts";
import { shopModel } from "./shop-model.ts";

export const TASK = "Order A-1001 arrived broken. Please refund it.";

const ONE_TASK = `import { converse } from "./shop.mjs";
import { writeFileSync } from "node:fs";
writeFileSync("answer.txt", await converse(process.env.SPANREEL_TASK));`;

/** A user's folder, which is also a set whose command is `main`, and a scripted provider for it. */
export async function gated({ main = ONE_TASK, script = shopModel, set = "", env = {}, files = {} } = {}) {
  const api = await provider(script);
  const head = "version: 1\ncommand: [node, main.mjs]\n";
  const user = project({
    "shop.mjs": readFileSync(join(import.meta.dirname, "programs/shop-agent.mjs"), "utf8"),
    "main.mjs": main,
    "set.yaml": head + set,
    ...files,
  });
  onTestFinished(async () => {
    user[Symbol.dispose]();
    await api[Symbol.asyncDispose]();
  });

  /** Runs the command, and gives with its output the tools that really ran meanwhile. */
  async function run(...args: string[]) {
    rmSync(user.path("ran.txt"), { force: true });
    api.requests.length = 0;
    const result = await spanreel(args, { cwd: user.folder, env: { ...api.env, ...env } });
    return {
      ...result,
      ran: existsSync(user.path("ran.txt")) ? user.read("ran.txt").trim().split("\n") : [],
    };
  }

  return {
    ...user,
    api,
    run,
    /** As in production, with no gate. */
    runProgram: () =>
      exec("node", ["main.mjs"], { cwd: user.folder, env: { ...api.env, ...env, SPANREEL_TASK: TASK } }),
    configure: (yaml: string) => writeFileSync(user.path("set.yaml"), head + yaml),
    async record(task = TASK) {
      const result = await run("record", task, "--set", ".", "--name", "case");
      if (result.code !== 0) throw new Error(result.output);
      return result;
    },
    /** The first case's line of `--json`, with the exit code. */
    async replay(...flags: string[]) {
      const { code, lines, ran, stdout, stderr } = await run("replay", ".", "--json", ...flags);
      return { code, ran, ...(stdout ? lines()[0] : { stderr }) };
    },
  };
}
