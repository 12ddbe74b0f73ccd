import { existsSync } from "node:fs";
import { joinTurns } from "@spanreel/replay/play/turns";
import { type Run, UserError } from "@spanreel/trace";
import { deriveRun } from "@spanreel/trace/derive";
import { readRuns } from "@spanreel/trace/files";
import { decodeTraces } from "@spanreel/trace/otlp";
import { connectTo, type ServerClient, type ServerFlags } from "./server-client.ts";

export interface SourceFlags extends ServerFlags {
  conversation?: string;
  incident?: string;
  filter?: string;
  limit: number;
}

/** What a case is made of. */
export interface Source {
  run: Run;
  markedWrong?: string;
}

type OnProblem = (problem: string) => void;

/** The runs that some trace ids, files and flags name. A conversation's runs come as one. */
export async function* sourcesOf(
  named: string[],
  flags: SourceFlags,
  onProblem: OnProblem,
): AsyncIterable<Source> {
  const { conversation, incident, filter, limit } = flags;
  if (conversation !== undefined) {
    if (incident || filter) throw new UserError("--conversation goes with neither --incident nor --filter.");
    return yield conversationOf(conversation, named, flags, onProblem);
  }
  yield* namedRuns(named, flags, onProblem);
  if (!incident && !filter) return;
  const filters = new URLSearchParams(filter?.replace(/^[^=]*\?/, ""));
  if (incident) filters.set("incident", incident);
  const [blank] = [...filters].find(([, value]) => !value.trim()) ?? [];
  if (blank !== undefined)
    throw new UserError(`In --filter, "${blank}" has no value, so every run would match. Write key=value.`);
  // An address that was copied from the browser names its project.
  const project = filters.get("project") ?? flags.project;
  yield* matchingRuns(connectTo({ ...flags, project }), filters, limit);
}

async function conversationOf(
  id: string,
  named: string[],
  flags: SourceFlags,
  onProblem: OnProblem,
): Promise<Source> {
  const candidates =
    named.length > 0
      ? namedRuns(named, flags, onProblem)
      : matchingRuns(connectTo(flags), new URLSearchParams({ conversation: id }));
  const turns: Source[] = [];
  for await (const source of candidates) if (source.run.conversationId === id) turns.push(source);
  // Chat logs have no times, but each holds more of the conversation than the one before.
  turns.sort(
    ({ run: a }, { run: b }) =>
      (a.startedAt ?? 0) - (b.startedAt ?? 0) || a.history.length - b.history.length,
  );
  const [first, ...later] = turns.map(({ run }) => run);
  if (!first) throw new UserError(`No run belongs to the conversation ${id}.`);
  const blank = [first, ...later].find(({ task }) => task === null);
  if (blank)
    throw new UserError(
      `The run ${blank.id} of this conversation does not hold what the user said. ${blank.warnings.join(" ")}`.trim(),
    );
  return {
    run: later.length > 0 ? joinTurns([first, ...later]) : first,
    markedWrong: turns.find(({ markedWrong }) => markedWrong)?.markedWrong,
  };
}

async function* namedRuns(named: string[], flags: ServerFlags, onProblem: OnProblem): AsyncIterable<Source> {
  const ids = named.filter((source) => /^[\da-f]{32}$/i.test(source) && !existsSync(source));
  const files = named.filter((source) => !ids.includes(source));
  if (files.length > 0) for await (const run of readRuns(files, { onProblem })) yield { run };
  for (const id of ids) yield fetchRun(connectTo(flags), id);
}

async function* matchingRuns(
  server: ServerClient,
  filters: URLSearchParams,
  limit = Infinity,
): AsyncIterable<Source> {
  let taken = 0;
  for await (const { id } of server.traces(filters)) {
    yield fetchRun(server, id);
    if (++taken === limit) break;
  }
}

async function fetchRun(server: ServerClient, id: string): Promise<Source> {
  const exported = await server.request("GET", `/traces/${id}/export`);
  const run = deriveRun(decodeTraces(new Uint8Array(await exported.arrayBuffer()), "json").spans, {
    silent: true,
  });
  const { marks } = await server.api<{
    marks: { subject: string; verdict: string; reason: string | null }[];
  }>("GET", `/traces/${id}/annotations`);
  const mark = marks.find(({ subject, verdict }) => subject === "run" && verdict === "wrong");
  return { run, markedWrong: mark && (mark.reason ?? "Marked as wrong.") };
}
