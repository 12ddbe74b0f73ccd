import { mkdirSync, writeFileSync } from "node:fs";
import { CLI, exec, project } from "../e2e/testing/product.ts";
import { claudeWriter } from "../packages/trace/src/testing/formats/coding-agents.ts";
import { jsonLines } from "../packages/trace/src/testing/formats/story.ts";
import { report } from "./measure.ts";

const PRINT_PEAK =
  'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';

/** Each round reads a file of 4 KB, which Claude Code writes twice: for the model and for the screen. */
function sessionOf(name: string, rounds: number) {
  const { user, reply, result } = claudeWriter(name);
  const round = (n: number) => {
    const content = Array.from({ length: 80 }, (_, line) =>
      `export const ${name}_${n}_${line} = compute(${line});`.padEnd(50),
    ).join("\n");
    return [
      ...reply({ type: "tool_use", id: `t${n}`, name: "Read", input: { file_path: `src/${n}.ts` } }),
      result(`t${n}`, content, false, { toolUseResult: { file: { content } } }),
    ];
  };
  const task = user("Read the source files.");
  const work = Array.from({ length: rounds }, (_, n) => round(n)).flat();
  return jsonLines([task, ...work, ...reply({ type: "text", text: "I have read them." })]);
}

export async function reading() {
  using user = project();
  mkdirSync(user.path("logs"));
  for (let [n, bytes] = [0, 0]; bytes < 2 ** 30; n++) {
    const session = sessionOf(`s${n}`, n % 100 === 0 ? 5000 : 200);
    writeFileSync(user.path(`logs/${n}.jsonl`), session);
    bytes += session.length;
  }
  const start = performance.now();
  const { code, stderr } = await exec(process.execPath, [
    "--import",
    PRINT_PEAK,
    CLI,
    "check",
    user.path("logs"),
  ]);
  if (code !== 0) throw new Error(stderr);
  report("spanreel check on 1 GiB of Claude Code sessions", (performance.now() - start) / 1000, "s");
  const peaks = [...stderr.matchAll(/^peak (\d+)/gm)].map(([, kibibytes]) => Number(kibibytes));
  report("  its peak memory", (Math.max(...peaks) * 1024) / 1e6, "MB");
}
