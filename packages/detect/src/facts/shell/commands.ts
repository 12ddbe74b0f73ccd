import {
  forEachChild,
  type Command as ParsedCommand,
  parse,
  type Redirection,
  type SyntaxNode,
} from "unbash";

/** One program that a script starts, without its quoting and without wrappers such as `sudo`. */
export interface ShellCommand {
  program: string;
  args: string[];
  /** The folder that an earlier `cd` of the script chose, or the empty string. */
  folder: string;
  /** The text that it is given in a here-document, or that an `echo` pipes to it. */
  input: string;
  /** The files that its output is sent to. */
  outputs: { path: string; appends: boolean }[];
}

/** A longer script is not parsed, and so may do anything. */
const MAX_SCRIPT_LENGTH = 200_000;
const MAX_COMMANDS = 500;
const MAX_DEPTH = 100;
/** How often a script may start a shell with another script, and a wrapper another wrapper. */
const MAX_NESTING = 4;

const SHELLS = new Set(["sh", "bash", "zsh", "dash"]);

/** Programs that start the command which follows, each with those of its options that take a value. */
const WRAPPERS = new Map(
  Object.entries({
    sudo: "-u -g",
    env: "-u -C",
    nice: "-n",
    timeout: "-s -k",
    xargs: "-I -n -P -d -L",
    npx: "-p --package",
    "uv run": "--with --python --project --extra --group",
    "conda run": "-n -p",
    "docker exec": "-u -w -e",
    "docker compose exec": "-u -w -e",
    "kubectl exec": "-n -c",
    ssh: "-i -p -o -l",
    ...Object.fromEntries(
      "nohup, exec, time, bunx, uvx, poetry run, pipenv run, bundle exec, pnpm exec, python -m, python3 -m"
        .split(", ")
        .map((name) => [name, ""]),
    ),
  }).map(([name, options]) => [name, options.split(" ")]),
);
/** These take one word of their own before the command: a duration, a container or a host. */
const TAKES_OPERAND = new Set(["timeout", "docker exec", "docker compose exec", "kubectl exec", "ssh"]);

/** The commands of a script in the order of their text, or null if it is not shell that can be followed. */
export function commandsOf(script: string | readonly string[]): ShellCommand[] | null {
  const commands: ShellCommand[] = [];
  let folder = "";
  let isWhole = true;

  function read(source: string, nesting: number): void {
    const tree = source.length <= MAX_SCRIPT_LENGTH && nesting <= MAX_NESTING ? parse(source) : null;
    if (!tree || tree.errors?.length) isWhole = false;
    if (tree) visit(tree, nesting, 0);
  }

  function visit(node: SyntaxNode, nesting: number, depth: number): void {
    if (depth > MAX_DEPTH || commands.length >= MAX_COMMANDS) isWhole = false;
    // Only a command inside a word matters, and resolving a word's parts is most of the parser's work.
    else if ((node.type !== "Word" && node.type !== "HereDocBody") || /[`(]/.test(node.text)) {
      const first = commands.length;
      forEachChild(node, (child) => visit(child, nesting, depth + 1));
      if (node.type === "Command") add(wordsOf(node), node.redirects, nesting);
      if (node.type === "Redirected") add(["cat"], node.redirects, nesting);
      if (node.type === "Pipeline") pipe(commands.slice(first));
    }
  }

  function add(words: readonly string[], redirects: readonly Redirection[], nesting: number): void {
    const [path = "", ...args] = unwrapped(words);
    const program = path.slice(path.lastIndexOf("/") + 1);
    const [input, outputs] = [inputOf(redirects), outputsOf(redirects)];
    const inline = SHELLS.has(program) ? inlineScriptOf(args, input) : undefined;
    // `ssh host "rm -r x"` leaves one word, which is a script.
    const inner = inline ?? (words[0] === "ssh" && args.length === 0 ? path : undefined);
    if (inner) read(inner, nesting + 1);
    if (program === "cd") folder = within(folder, args[0] ?? "~");
    if (!inner && program) commands.push({ program, args, folder, input, outputs });
    else if (outputs.length > 0) commands.push({ program: "cat", args: [], folder, input: "", outputs });
  }

  if (typeof script === "string") read(script, 0);
  else add(script, [], 0);
  if (!isWhole) commands.push({ program: "", args: [], folder, input: "", outputs: [] });
  return isWhole || commands.length > 1 ? commands : null;
}

/** A path as seen from outside the script. */
export function within(folder: string, path: string): string {
  return folder === "" || folder.length > 1000 || /^[/~$]/.test(path) ? path : `${folder}/${path}`;
}

function wordsOf({ name, args }: ParsedCommand): string[] {
  return name ? [name.value, ...args.map((arg) => (arg.type === "Word" ? arg.value : arg.text))] : [];
}

function unwrapped(words: readonly string[], nesting = 0): readonly string[] {
  const length = [3, 2, 1].find((count) => WRAPPERS.has(words.slice(0, count).join(" ")));
  if (!length || words.length <= length || nesting > MAX_NESTING) return words;
  const name = words.slice(0, length).join(" ");
  let [at, operands] = [length, Number(TAKES_OPERAND.has(name))];
  for (let word = words[at]; word !== undefined; word = words[++at]) {
    if (WRAPPERS.get(name)?.includes(word)) at++;
    else if (!/^-|^\w+=/.test(word) && operands-- === 0) break;
  }
  return at < words.length ? unwrapped(words.slice(at), nesting + 1) : words;
}

function inlineScriptOf(args: readonly string[], input: string): string | undefined {
  const option = args.findIndex((arg) => /^-[a-z]{0,4}c$/.test(arg));
  return option >= 0 ? args[option + 1] : args.length === 0 ? input || undefined : undefined;
}

function inputOf(redirects: readonly Redirection[]): string {
  const given = redirects.findLast(({ type }) => type !== "Redirect");
  return (given?.type === "HereDoc" ? given.body.text : given?.target?.value) ?? "";
}

function outputsOf(redirects: readonly Redirection[]): ShellCommand["outputs"] {
  return redirects.flatMap((redirect) => {
    const path =
      redirect.type === "Redirect" && /^&?>[>|]?$/.test(redirect.operator) && redirect.target?.value;
    return path && !path.startsWith("/dev/") ? { path, appends: redirect.operator.endsWith(">>") } : [];
  });
}

function pipe(commands: readonly ShellCommand[]): void {
  commands.forEach((command, position) => {
    const source = commands[position - 1];
    if (source) command.input ||= printedBy(source);
  });
}

/** What a command prints, where its own words show that. */
export function printedBy({ program, args, input }: ShellCommand): string {
  if (program === "echo" || program === "printf") return args.join(" ");
  return program === "cat" || program === "tee" ? input : "";
}
