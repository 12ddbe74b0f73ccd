import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { UserError } from "@spanreel/trace";
import { parse, quote } from "shell-quote";
import { WORKFLOW_PATH, workflowWith } from "./workflow.ts";

const SET = "golden-sets/agent";

const setSource = (words: string[]): string => `version: 1
command: [${words.map((word) => JSON.stringify(word)).join(", ")}]
cwd: ../..

# The program finds its task in SPANREEL_TASK. If it is a service, say how to post to it:
# http: { path: /chat, body: { message: "{{turn}}", thread: "{{conversation}}" } }

# A replay answers tool calls from the recording. To let some of your tools really run:
# liveTools: [get_order]
`;

/** Writes a set for a program that the user has already, and a workflow unless there is one. */
export async function writeCommandSet(folder: string, command: string): Promise<void> {
  const words = wordsOf(command);
  const [set, workflow] = [join(folder, SET, "set.yaml"), join(folder, WORKFLOW_PATH)];
  if (existsSync(set))
    throw new UserError(`${set} exists already, so nothing was written. Edit its \`command\`.`);
  const files = new Map([[set, setSource(words)]]);
  if (!existsSync(workflow)) files.set(workflow, workflowWith(setUpFor(words, folder)));
  for (const [path, content] of files) {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content);
  }

  const lacksPackage = !existsSync(join(folder, "package.json"));
  console.log(`Wrote ${[...files.keys()].join(" and ")}.${lacksPackage ? " The workflow needs a package.json that depends on Spanreel." : ""}
Next, make a case of a run, and replay it:

  npx spanreel golden add TRACE_ID --set ${join(folder, SET)}
  npx spanreel replay ${join(folder, "golden-sets")}`);
}

function wordsOf(command: string): string[] {
  // On Windows a backslash is part of a path. A variable is left as it was typed, since no shell will fill it in.
  const words = parse(command, (name) => `$${name}`, { escape: process.platform === "win32" ? "^" : "\\" });
  if (words.length === 0)
    throw new UserError('--command is empty. Say how your agent is started, such as "python agent.py".');
  if (
    !words.every((word) => typeof word === "string") ||
    /^\w+=/.test(words[0] ?? "") ||
    words.some((word) => word.includes("$"))
  )
    throw new UserError(
      "The command is started with no shell, so it can hold no pipe, pattern or variable. Put those in a script, and name that.",
    );
  return words;
}

function setUpFor([program = ""]: string[], folder: string): string[] {
  if (program === "uv") return ["- uses: astral-sh/setup-uv@v6", "- run: uv sync"];
  if (!/^python[\d.]*$/.test(basename(program))) return [];
  const has = (file: string): boolean => existsSync(join(folder, file));
  const packages = has("requirements.txt") ? "-r requirements.txt" : has("pyproject.toml") && ".";
  // A path such as .venv/bin/python has to be there in CI too.
  const environment = /^(.+)\/bin\/python/.exec(program.startsWith("/") ? "" : program)?.[1];
  return [
    "- uses: actions/setup-python@v5",
    "  with:",
    '    python-version: "3.12"',
    ...(environment ? [`- run: ${JSON.stringify(`python -m venv ${quote([environment])}`)}`] : []),
    ...(packages ? [`- run: ${JSON.stringify(`${quote([program])} -m pip install ${packages}`)}`] : []),
  ];
}
