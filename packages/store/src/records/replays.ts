import { parseJson, stringifyJson } from "@spanreel/trace";
import type { Store } from "../store.ts";
import { toKey } from "../text.ts";

/** One run of `spanreel replay` or `spanreel compare` on one set. The store does not look inside `report`. */
export interface ReplayRecord<Report = unknown> {
  id: string;
  kind: string;
  origin: string;
  set: string;
  branch: string | null;
  commit: string | null;
  model: string | null;
  report: Report;
  createdAt: Date;
}

export interface CaseRow {
  replayId: string;
  name: string;
  candidate: string;
  verdict: string;
  traceId: string | null;
}

const CASE_ROW = { replayId: true, name: true, candidate: true, verdict: true, traceId: true } as const;
const orKey = (text: string | null): string | null => text && toKey(text);

/** Saving the same replay or case again changes nothing. */
export async function saveReplay(
  { prisma }: Store,
  project: string,
  replay: Omit<ReplayRecord, "createdAt">,
): Promise<void> {
  const { set, branch, commit, model, report } = replay;
  const data = {
    ...replay,
    project,
    set: toKey(set),
    branch: orKey(branch),
    commit: orKey(commit),
    model: orKey(model),
    report: stringifyJson(report),
  };
  await prisma.replay.createMany({ data, skipDuplicates: true });
}

interface CaseToSave {
  candidate: string;
  result: { case: string; verdict: string; trials: { traceId: string | null }[] };
}

export async function saveCases(
  { prisma }: Store,
  project: string,
  replayId: string,
  cases: CaseToSave[],
): Promise<void> {
  const data = cases.map(({ candidate, result }) => ({
    project,
    replayId,
    name: toKey(result.case),
    candidate: toKey(candidate),
    verdict: result.verdict,
    traceId: result.trials[0]?.traceId ?? null,
    result: stringifyJson(result),
  }));
  await prisma.replayCase.createMany({ data, skipDuplicates: true });
}

export async function hasReplay({ prisma }: Store, project: string, id: string): Promise<boolean> {
  return (await prisma.replay.count({ where: { project, id } })) > 0;
}

export async function listReplays<Report>(
  { prisma }: Store,
  project: string,
  where: { kind?: string; set?: string } = {},
  skip = 0,
): Promise<ReplayRecord<Report>[]> {
  const rows = await prisma.replay.findMany({
    where: { project, ...where },
    orderBy: { createdAt: "desc" },
    take: 50,
    skip,
  });
  return rows.map((row) => ({ ...row, report: parseJson(row.report) as Report }));
}

export async function getReplay<Report>(
  { prisma }: Store,
  project: string,
  id: string,
): Promise<(ReplayRecord<Report> & { cases: CaseRow[] }) | null> {
  const row = await prisma.replay.findUnique({
    where: { project_id: { project, id } },
    include: { cases: { select: CASE_ROW, orderBy: { name: "asc" } } },
  });
  return row && { ...row, report: parseJson(row.report) as Report };
}

export async function getCaseResults<Result>(
  { prisma }: Store,
  project: string,
  replayId: string,
  name?: string,
): Promise<(CaseRow & { result: Result })[]> {
  const rows = await prisma.replayCase.findMany({
    where: { project, replayId, name },
    orderBy: { name: "asc" },
  });
  return rows.map((row) => ({ ...row, result: parseJson(row.result) as Result }));
}

/** The verdicts of a set's cases in its latest replays, newest first. */
export async function caseHistory(
  { prisma }: Store,
  project: string,
  set: string,
): Promise<(Omit<ReplayRecord, "report"> & { cases: CaseRow[] })[]> {
  return prisma.replay.findMany({
    where: { project, set, kind: "replay" },
    omit: { report: true },
    include: { cases: { select: CASE_ROW } },
    orderBy: { createdAt: "desc" },
    take: 20,
  });
}
