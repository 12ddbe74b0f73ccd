import { groupBy } from "@spanreel/trace";
import type { Database, Fragment } from "../database.ts";
import { whereTraces } from "../summaries/filters.ts";
import { label } from "../summaries/labels.ts";
import { whereRollups } from "../views/rollup-filter.ts";
import { ASPECTS, isReleaseId, partsOf, type ReleaseId } from "./release.ts";

/** One version, model or prompt of one agent. */
export interface Release {
  /** Empty for runs that name no agent. */
  agent: string;
  id: ReleaseId;
  runs: number;
  /** The starts of the hours of its first and last runs. */
  firstSeen: Date;
  lastSeen: Date;
  /** What the agent had in its place when it appeared. */
  previous: ReleaseId | null;
}

type Counted = Omit<Release, "previous">;

/** A prompt that holds a user's name or documents is another in every run, and such prompts are not releases. */
export const CROWDED = { siblings: 30, leastRuns: 20 };
const MOST_RELEASES = 1000;
/** A prompt that only a run or two have had may be no more than what was filled into it. */
const LEAST_RUNS = { version: 1, model: 1, prompt: 3 };
const MOST_TIES = 12;

/** The newest first. */
export async function listReleases(database: Database, project: string, agent?: string): Promise<Release[]> {
  const { sql } = database;
  const counted = await sql<Counted[]>`
    select agent, id, runs, "firstSeen", "lastSeen" from (
      select agent, name as id, sum(total)::int as runs, min(hour) as "firstSeen", max(hour) as "lastSeen",
        count(*) over (partition by agent, split_part(name, ':', 1)) as siblings
      from count_rollups where ${whereRollups(sql, project, { agent })} and kind = 'release' and total > 0
      group by agent, name) as counted
    where siblings <= ${CROWDED.siblings} or runs >= ${CROWDED.leastRuns}
    order by "firstSeen" desc, agent, id desc limit ${MOST_RELEASES}`;
  const ordered = await withTiesBroken(database, project, counted);
  const previous = new Map<Counted, ReleaseId | undefined>();
  for (const line of groupBy(ordered, lineOf).values())
    for (const [at, release] of line.entries())
      previous.set(release, predecessorOf(release, line.slice(at + 1))?.id);
  return ordered.map((release) => ({ ...release, previous: previous.get(release) ?? null }));
}

function lineOf({ agent, id }: Counted): string {
  return `${partsOf(id).aspect} ${agent}`;
}

/** The one that was in use most lately. That is not the newest of the earlier ones, if that was rolled back. */
function predecessorOf({ firstSeen }: Counted, earlier: Counted[]): Counted | undefined {
  const usedUntil = ({ lastSeen }: Counted): number => Math.min(Number(lastSeen), Number(firstSeen));
  return earlier.toSorted((a, b) => usedUntil(b) - usedUntil(a))[0];
}

/** The rollups know only the hour, so releases that appeared within one are put in order by their first runs. */
async function withTiesBroken({ sql }: Database, project: string, releases: Counted[]): Promise<Counted[]> {
  const tied = [...groupBy(releases, (release) => `${Number(release.firstSeen)} ${lineOf(release)}`).values()]
    .flatMap((group) => (group.length > 1 ? group : []))
    .slice(0, MOST_TIES);
  const exact = new Map<Counted, Date | undefined>();
  await Promise.all(
    tied.map(async (release) => {
      const [first] = await sql<{ time: Date }[]>`
        select time from summaries where ${whereRelease(sql, project, release)} order by time limit 1`;
      exact.set(release, first?.time);
    }),
  );
  const timeOf = (release: Counted): number => Number(exact.get(release) ?? release.firstSeen);
  return releases.toSorted((a, b) => timeOf(b) - timeOf(a));
}

/** The condition on `summaries` for a release's runs. Its times keep a scan to where they are. */
export function whereRelease(
  sql: Database["sql"],
  project: string,
  { agent, id, firstSeen, lastSeen }: Counted,
): Fragment {
  const to = new Date(lastSeen.getTime() + 3_600_000);
  return whereTraces(sql, project, { agent, release: id, from: firstSeen, to });
}

/** The releases that replaced another. Of a version, a model and a prompt that came together, only the first is given. */
export function changesAmong(releases: Release[]): Release[] {
  const rank = ({ id }: Release): number => ASPECTS.indexOf(partsOf(id).aspect);
  const changes = releases.filter(
    ({ id, previous, runs }) => previous && runs >= LEAST_RUNS[partsOf(id).aspect],
  );
  const together = groupBy(changes, ({ agent, firstSeen }) => `${Number(firstSeen)} ${agent}`);
  return [...together.values()].flatMap((group) => {
    const first = Math.min(...group.map(rank));
    return group.filter((release) => rank(release) === first);
  });
}

export function releaseIdsIn(labels: string[]): ReleaseId[] {
  const prefix = label("release", "");
  return labels
    .flatMap((one) => (one.startsWith(prefix) ? one.slice(prefix.length) : []))
    .filter(isReleaseId);
}

/** The latest change that an incident's first run had, or its first since it was resolved. Null if there was none. */
export async function releaseOfIncident(
  database: Database,
  project: string,
  id: string,
): Promise<{ release: Release; firstRunAt: Date; cameBack: boolean } | null> {
  const { sql } = database;
  const [incident] = await sql<{ agent: string | null; since: Date | null }[]>`
    select agent, case when reopened_at is not null then resolved_at end as since
    from incidents where project = ${project} and id = ${id}`;
  const [first] = await sql<{ traceId: string; time: Date }[]>`
    select trace_id as "traceId", time from findings
    where project = ${project} and incident_id = ${id} and time >= ${incident?.since ?? new Date(0)} order by time limit 1`;
  if (!incident || !first) return null;
  const [run] = await sql<{ labels: string[] }[]>`
    select labels from summaries where project = ${project} and trace_id = ${first.traceId}`;
  const ids = releaseIdsIn(run?.labels ?? []);
  const releases = await listReleases(database, project, incident.agent ?? "");
  const [release] = changesAmong(releases.filter((one) => ids.includes(one.id)));
  return release ? { release, firstRunAt: first.time, cameBack: incident.since !== null } : null;
}
