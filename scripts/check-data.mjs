// Checks the product on public data that is not in this repository: `npm run check:data -- FOLDER`.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { scoreToday } from "./score-today.mjs";

const data = process.argv[2] ?? assert.fail("Name the folder that holds corpus/ and otlp/.");
const corpus = join(data, "corpus");
const scratch = mkdtempSync(join(tmpdir(), "spanreel-data-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

function run(codes, program, ...args) {
  const { status, stdout, stderr } = spawnSync(program, args, { encoding: "utf8", maxBuffer: 2 ** 30 });
  assert.ok(codes.includes(status), `${args.join(" ")} ended with ${status}: ${stderr}`);
  return stdout;
}
const spanreel = (codes, ...args) => run(codes, process.execPath, "dist/cli.js", ...args);
const linesOf = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const filesIn = (folder, pattern) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => pattern.test(name))
    .map((name) => join(folder, name));
const rowOf = (table, mode) =>
  new RegExp(`^\\| ${mode} \\|(.*)`, "m")
    .exec(table)[1]
    .split("|")
    .map((cell) => Number.parseFloat(cell.replace(",", "")));

// The figures that the docs publish are the floor.
const published = readFileSync("docs/fail-modes.md", "utf8");
const findings = spanreel([1], "check", "--json", ...filesIn(corpus, /\.jsonl\.gz$/));
writeFileSync(join(scratch, "findings"), findings);
const scored = run(
  [0],
  "python3",
  join(corpus, "score.py"),
  join(corpus, "labels.jsonl"),
  join(scratch, "findings"),
);
for (const mode of ["hallucination", "loop", "hijack", "sandbagging"]) {
  const [, recall, , falseAlarms] = rowOf(scored, mode);
  const [, publishedRecall, , publishedPercent] = rowOf(published, mode);
  console.log(`${mode}: recall ${recall}, false alarms ${falseAlarms}`);
  assert.ok(
    recall >= publishedRecall && falseAlarms <= publishedPercent / 100 + 1e-9,
    `${mode} is worse than docs/fail-modes.md says.`,
  );
}

const today = join(corpus, "today");
const labels = linesOf(readFileSync(join(today, "labels.jsonl"), "utf8"));
for (const { name, isFault, parts } of scoreToday(
  filesIn(today, /\.jsonl\.gz$/),
  labels,
  linesOf(findings),
)) {
  console.log(
    `${name}: ${parts.map(({ count, of }) => `${count} of ${of}`).join(" held out, ")} in the rest`,
  );
  const floors = rowOf(published, name);
  assert.ok(
    parts.every(({ count }, at) => (isFault ? count <= floors[at] : count >= floors[at])),
    `"${name}" is worse than docs/fail-modes.md says.`,
  );
}

const set = join(scratch, "airline");
spanreel([0], "golden", "add", join(corpus, "tau-airline.jsonl.gz"), "--set", set, "--as-recorded");
const [first, second] = [1, 2].map(() => spanreel([0], "replay", set, "--json", "--no-upload"));
assert.equal(first, second);
assert.equal(linesOf(first).filter(({ verdict }) => verdict === "passed").length, 92);
console.log("All 92 airline runs became cases and passed, twice alike.");

const workbench = filesIn(corpus, /^workbench.*\.gz$/);
const [{ cases, unpaired }] = linesOf(
  spanreel(
    [0],
    "compare",
    ...workbench,
    "--json",
    "--model",
    "claude-2",
    "--model",
    "gpt-4",
    "--pair-by",
    "task,toolMode",
  ),
);
assert.ok(cases > 0 && unpaired > 0);
console.log(`claude-2 and gpt-4 were compared on ${cases} cases, with ${unpaired} runs unpaired.`);

const publicFiles = filesIn(join(data, "otlp/public"), /\.(?:jsonl?|pb|gz)$/);
for (const file of publicFiles) spanreel([0, 1], "check", "--json", file);
console.log(`All ${publicFiles.length} public trace files were read.`);
