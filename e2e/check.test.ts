import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { expect, test } from "vitest";
import { CLI, project, spanreel } from "./testing/product.ts";

const log = (id: number) => `${JSON.stringify({ id, messages: [{ role: "user", content: "Hello" }] })}\n`;

test("check keeps the order of more runs and faults than its reader may get ahead by", async () => {
  const ids = Array.from({ length: 300 }, (_, id) => id);
  using user = project({ "runs.jsonl": ids.map((id) => `${log(id)}torn\n`).join("") });
  const { code, lines, stderr } = await spanreel(["check", "--json", "runs.jsonl"], { cwd: user.folder });
  expect(lines().map(({ externalId }) => externalId)).toEqual(ids.map(String));
  expect(stderr.match(/(?<=runs\.jsonl:)\d+/g)).toEqual(ids.map((id) => String(2 * id + 2)));
  expect(code).toBe(2);
});

test("check answers for what standard input has given, before it ends", async () => {
  const child = spawn(process.execPath, [CLI, "check", "--json", "-"]);
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  // The first few thousand bytes are read together, to tell what kind of file it is.
  child.stdin.write(log(1).padEnd(5000));
  expect(JSON.parse((await answers.next()).value).externalId).toBe("1");
  child.stdin.end(log(2));
  const closed = once(child, "close");
  expect(JSON.parse((await answers.next()).value).externalId).toBe("2");
  expect(await closed).toEqual([0, null]);
});
