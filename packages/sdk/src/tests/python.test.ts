import { execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createTool, fileTools, runCode } from "../index.ts";
import { call, folderWith, play, spy } from "../testing/fixtures.ts";

const bare = { guards: false, healer: false, detection: { policy: "record" } };
const python = (options = {}) => runCode({ language: "python", ...options });

async function run(code, tools = [python()]) {
  const { stepsOf } = await play({ ...bare, tools }, "Try", [call("run_code", { code }), "Hm."]);
  return stepsOf("tool").find(({ name }) => name === "run_code");
}

/** The interpreters that this process has started and that are still alive. */
const interpreters = () =>
  execFileSync("ps", ["-A", "-o", "ppid=,pid=,args="], { encoding: "utf8" })
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter(([parent, , ...args]) => Number(parent) === process.pid && /python-process/.test(args.join()))
    .map(([, pid]) => Number(pid));

test.each([
  ["print('a', 1.5)\n{'n': 2 ** 70, 'ok': True}", "a 1.5\n{'n': 1180591620717411303424, 'ok': True}"],
  ["import math\nreturn math.sqrt(2.25)", "1.5"],
  ["x = 1", "The code ran, and printed and returned nothing."],
  ["print('é😀')\n\ntotal", "NameError: name 'total' is not defined (line 3)\nIt had printed:\né😀"],
  ["x = 1\nmean([x])", "NameError: name 'mean' is not defined (line 2)"],
  ["read_file('a')", "TypeError: read_file() takes keyword arguments, as in read_file(key=value) (line 1)"],
])("%j gives what Python would say", async (code, result) => expect((await run(code)).result).toBe(result));

test("code calls the tools that it was given, and can catch their errors", async () => {
  const echo = spy("look-up", (args) => args);
  const tools = [
    ...fileTools({ root: folderWith({ "n.csv": "2\n".repeat(60_000) }) }),
    echo,
    python({ tools: ["read_file", "look-up"] }),
  ];
  const code = `
print(sum(int(row) for row in read_file(path="n.csv").split()))
print(look_up({"ids": [1, None], "by": {"a": 0.5}}))
try:
    read_file(path="../elsewhere")
except Exception:
    print("refused")
list_dir(path=".")`;
  expect((await run(code, tools)).result).toBe(
    `NameError: name 'list_dir' is not defined (line 8)\nIt had printed:\n120000\n{"ids":[1,null],"by":{"a":0.5}}\nrefused`,
  );
});

describe("the host is out of reach", () => {
  test.each([
    "print(open(FILE).read())",
    "from pathlib import Path\nprint(Path(FILE).read_text())",
    "from pathlib import Path\nPath(FILE + '.new').write_text('x')",
    "open(FILE + '.new', 'w').write('x')",
    "import subprocess\nsubprocess.run(['touch', FILE + '.new'])",
    "import os\nos.system('touch ' + FILE + '.new')",
    "import os\nprint(os.environ['PRIVATE'])",
  ])("%j", async (code) => {
    vi.stubEnv("PRIVATE", "for the host alone");
    onTestFinished(() => vi.unstubAllEnvs());
    const file = join(folderWith({ private: "for the host alone" }), "private");
    const { errorClass, result } = await run(code.replace("FILE", JSON.stringify(file)));
    expect([errorClass, existsSync(`${file}.new`)]).toEqual(["code-error", false]);
    expect(result).not.toMatch(/for the host alone|SyntaxError/);
  });

  test.each([
    "import socket\nsocket.create_connection(('127.0.0.1', PORT))",
    "import urllib.request\nurllib.request.urlopen('http://127.0.0.1:PORT')",
    "import asyncio\nawait asyncio.open_connection('127.0.0.1', PORT)",
  ])("%j", async (code) => {
    const connected = vi.fn((socket) => socket.destroy());
    const server = createServer(connected).listen(0, "127.0.0.1");
    onTestFinished(() => server.close());
    await once(server, "listening");
    const { result } = await run(code.replace("PORT", server.address().port));
    expect(result).toMatch(/^(ModuleNotFound|Attribute)Error/);
    expect(connected).not.toHaveBeenCalled();
  });
});

describe("limits", () => {
  test.each([
    ["while True:\n    try:\n        pass\n    except BaseException:\n        pass", 300, /after 300 ms/],
    ["sum(range(10 ** 15))", 300, /after 300 ms/],
    ["def f():\n    f()\nf()", 20_000, /^RecursionError/],
    ["rows = []\nwhile True:\n    rows.append('x' * 10 ** 6)", 20_000, /out of memory \(64 MB\)/],
    ["'x' * 10 ** 11", 20_000, /out of memory/],
    // The interpreter's own count misses these two until they are whole, at 1 GB.
    ["len(','.join(['x' * 10 ** 7] * 100))", 20_000, /out of memory/],
    ["['x' * 10 ** 7] * 100", 20_000, /out of memory/],
  ])("%j is stopped, and leaves no process", async (code, timeoutMs, message) => {
    expect(await run(code, [python({ timeoutMs })])).toMatchObject({
      errorClass: "code-error",
      result: expect.stringMatching(message),
    });
    expect(interpreters()).toEqual([]);
  });

  test("an interpreter that overflows its own stack fails the call alone", async () => {
    const { result } = await run(`1${"+1".repeat(100_000)}`, [python({ timeoutMs: 20_000 })]);
    expect(result).toMatch(/^The code crashed its interpreter: its process ended with SIG/);
  });

  test("an interpreter whose agent is gone ends by itself", async () => {
    const child = fork(new URL("../../../tools/src/code/python-process.js", import.meta.url), {
      execArgv: [],
    });
    onTestFinished(() => child.kill("SIGKILL"));
    child.send({ code: "while True:\n    pass", args: "null", memoryMb: 64, maxOutput: 10 });
    expect(await once(child, "message")).toContainEqual({ type: "started" });
    child.disconnect();
    expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
  });
});

test("a new tool is parsed first, and finds its arguments in a dict", async () => {
  const create = (code) =>
    call("create_tool", { name: "double", code, description: "Doubles.", parameters: { n: "A number" } });
  const { stepsOf } = await play({ ...bare, tools: [createTool({ language: "python" })] }, "Make a tool", [
    create("return ("),
    create("return args['n'] * 2"),
    call("double", { n: 21 }),
    "42",
  ]);
  expect(stepsOf("tool").map(({ result }) => result)).toEqual([
    expect.stringMatching(/^SyntaxError/),
    "The tool double is ready.",
    "42",
  ]);
});

test("the healer asks for a repair in Python", async () => {
  const { model, told } = await play({ tools: [python()] }, "Calculate the total", [
    call("run_code", { code: "import numpy\nprint(numpy.sum([20, 22]))" }),
    "```python\nprint(sum([20, 22]))\n```",
    "42",
  ]);
  expect(model.requests[1].system).toMatch(/print\(len\(prices\)\)[\s\S]*only modules are/);
  expect(told).toContain("42");
});

test("a language that there is not is refused at once", () =>
  expect(() => runCode({ language: "py" })).toThrow('There is no language "py". Use javascript or python.'));
