import { splitByTask } from "./held-out.mjs";

const isFlagged = ({ modes }) => modes.length > 0;
const endedBadly = ({ outcome }) => outcome === "unfinished" || outcome === "gave-up";
const isPassed = ({ passed }) => passed;
const isFailed = ({ passed }) => !passed;

/** The rows of the table in docs/fail-modes.md: of the runs `among`, how many it `counts`. */
const ROWS = [
  { name: "Passed runs that are flagged", among: isPassed, counts: isFlagged, isFault: true },
  {
    name: "The same, without the two web benchmarks",
    among: ({ passed, source }) => passed && !source.startsWith("web"),
    counts: isFlagged,
    isFault: true,
  },
  { name: "Failed runs that are flagged", among: isFailed, counts: isFlagged },
  {
    name: "Failed runs that are flagged, unfinished or given up",
    among: isFailed,
    counts: (run) => isFlagged(run) || endedBadly(run),
  },
  { name: "Passed runs that are unfinished or given up", among: isPassed, counts: endedBadly, isFault: true },
  {
    name: "Runs that were cut off and are not `ok`",
    among: ({ cutOff }) => cutOff,
    counts: ({ status }) => status !== "ok",
  },
];

/** Each row's counts for the held-out runs and for the rest. It gives only totals, so that none of the former is seen. */
export function scoreToday(files, labels, summaries) {
  const heldOut = new Set(files.flatMap((file) => splitByTask(file).heldOut.map(({ id }) => id)));
  const byId = new Map(summaries.map((summary) => [summary.externalId, summary]));
  const runs = labels.map((label) => ({ ...byId.get(label.id), ...label }));
  return ROWS.map(({ name, among, counts, isFault = false }) => ({
    name,
    isFault,
    parts: [true, false].map((isHeld) => {
      const part = runs.filter((run) => heldOut.has(run.id) === isHeld && among(run));
      return { count: part.filter(counts).length, of: part.length };
    }),
  }));
}
