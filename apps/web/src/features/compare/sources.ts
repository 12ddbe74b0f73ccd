import {
  type Candidate,
  defaultPassRule,
  describePassRule,
  outcomesOfResults,
  outcomesOfRuns,
} from "@spanreel/replay/compare/outcome";
import type { CaseResult } from "@spanreel/replay/result";
import { getCaseResults, getReplay, listReplays, type ReplayRecord } from "@spanreel/store/records/replays";
import { listTraces } from "@spanreel/store/summaries/list";
import { listFacets, listVersions } from "@spanreel/store/views/facets";
import { currentProject } from "../../data/project.ts";
import { formatCount } from "../../format/numbers.ts";

export type Source = "model" | "version" | "replay";
export type Choice = string | { value: string; label: string };

const MOST_RUNS = 5000;

export async function choicesOf(source: Source): Promise<Choice[]> {
  const { store, project } = await currentProject();
  if (source === "model") return (await listFacets(store, project)).models;
  if (source === "version") return listVersions(store, project);
  return (await listReplays(store, project, { kind: "replay" })).map((replay) => ({
    value: replay.id,
    label: nameOf(replay),
  }));
}

/** The two sides, and a sentence on how they are judged. */
export async function candidatesOf(
  source: Source,
  names: string[],
  pairBy: string[],
): Promise<{ candidates: Candidate[]; method: string }> {
  const { store, project } = await currentProject();
  if (source === "replay") {
    const candidates = names.map(async (id) => {
      const replay = await getReplay(store, project, id);
      const cases = await getCaseResults<CaseResult>(store, project, id);
      return {
        name: replay ? nameOf(replay) : id,
        outcomes: outcomesOfResults(cases.map(({ result }) => result)),
      };
    });
    return {
      candidates: await Promise.all(candidates),
      method: "Cases are paired by name, and pass by meeting their expectations.",
    };
  }

  const pages = await Promise.all(
    names.map((name) => listTraces(store, project, { filters: { [source]: name }, limit: MOST_RUNS })),
  );
  const sides = pages.map(({ traces }, at) =>
    traces.map(({ summary }) => summary).filter(({ model }) => source === "version" || model === names[at]),
  );
  const rule = defaultPassRule(sides.flat());
  const limit = pages.some(({ nextCursor }) => nextCursor)
    ? ` Only the latest ${formatCount(MOST_RUNS)} of a side count.`
    : "";
  return {
    candidates: sides.map((runs, at) => ({
      name: `${source === "version" ? "version " : ""}${names[at]}`,
      outcomes: outcomesOfRuns(runs, pairBy, rule),
    })),
    method: `Runs are paired by ${pairBy.join(" and ") || "their task"}, and pass with ${describePassRule(rule)}.${limit}`,
  };
}

function nameOf({ id, set, model, branch }: ReplayRecord): string {
  return `${set} on ${model ?? "the recording"} (${[branch, id.slice(0, 4)].filter(Boolean).join(", ")})`;
}
