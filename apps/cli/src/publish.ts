import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { appendFile, mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { promisify } from "node:util";
import type { Comparison } from "@spanreel/replay/compare/comparison";
import { type CaseUpload, type ReplayUpload, setupOf } from "@spanreel/replay/reports/upload";
import { tally } from "@spanreel/replay/result";
import { groupBy, type Json, messageOf, type Span, UserError } from "@spanreel/trace";
import { createRedactor } from "@spanreel/trace/redact";
import type { PlayFlags } from "./replay-options.ts";
import { connectTo, type ServerClient } from "./server-client.ts";

export interface Finished extends CaseUpload {
  spans: Span[];
}

const CASES_AT_ONCE = 20;
const UPLOAD_SECONDS = 120;

export async function writeReport(path: string | undefined, text: () => string): Promise<void> {
  if (!path) return;
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text());
  } catch (error) {
    throw new UserError(`Cannot write ${path}: ${messageOf(error)}`);
  }
}

export async function writeMarkdown({ markdown }: PlayFlags, text: () => string): Promise<void> {
  await writeReport(markdown, text);
  const summary = process.env.GITHUB_STEP_SUMMARY;
  if (summary && summary !== markdown)
    await appendFile(summary, text()).catch((error) => console.error(`spanreel: ${messageOf(error)}`));
}

/** Sends results to the server that was named, or to the local one if it is up. A failure never changes a verdict. */
export async function upload(
  flags: PlayFlags,
  finished: Finished[],
  comparisons?: Comparison[],
): Promise<void> {
  if (!flags.upload) return;
  try {
    const server = connectTo(flags).within(UPLOAD_SECONDS);
    if (!(await server.isUp())) {
      if (flags.url) throw new Error(`${server.url} does not answer.`);
      return;
    }
    const revision = await gitRevision();
    const sets = groupBy(finished, ({ result }) => result.set);
    // A comparison is one verdict over all its sets, so its cases are named by set too.
    const whole = finished.map((one) =>
      sets.size > 1
        ? { ...one, result: { ...one.result, case: `${one.result.set}/${one.result.case}` } }
        : one,
    );
    for (const [set, cases] of comparisons ? [[[...sets.keys()].join(", "), whole] as const] : sets) {
      const results = cases.map(({ result }) => result);
      const replay: ReplayUpload = {
        id: randomUUID(),
        set,
        ...revision,
        origin: process.env.CI ? "ci" : "cli",
        ...(comparisons
          ? { kind: "compare", model: null }
          : { kind: "replay", model: results[0]?.model ?? null }),
        report: {
          tally: tally(results),
          userCode: results.every(({ userCode }) => userCode),
          comparisons,
          setup: setupOf({ ...flags, model: undefined }),
        },
      };
      await sendReplay(server, replay, cases);
      console.error(server.link(`/replays/${replay.id}`));
    }
  } catch (error) {
    console.error(`spanreel: the results were not uploaded. ${messageOf(error)}`);
  }
}

export async function sendReplay(
  server: ServerClient,
  replay: ReplayUpload,
  cases: Finished[],
): Promise<void> {
  const { Uploader } = await import("./upload.ts");
  const redactor = createRedactor();
  await server.api("POST", "/replays", replay);
  for (let from = 0; from < cases.length; from += CASES_AT_ONCE) {
    const some = cases
      .slice(from, from + CASES_AT_ONCE)
      .map(({ candidate, result }) => ({ candidate, result }));
    await server.api("POST", `/replays/${replay.id}/cases`, redactor.json(some as unknown as Json));
  }
  const uploader = new Uploader(server, { source: "file", replay: replay.id }, (problem) =>
    console.error(`spanreel: ${problem}`),
  );
  for (const { spans } of cases) await uploader.add(redactor.batch({ spans, logs: [] }));
  await uploader.flush();
}

/** CI checks out a detached commit, so its own variables come first. */
async function gitRevision(): Promise<{ branch: string | null; commit: string | null }> {
  const git = (...args: string[]): Promise<string | null> =>
    promisify(execFile)("git", args).then(
      ({ stdout }) => stdout.trim() || null,
      () => null,
    );
  const { env } = process;
  return {
    branch:
      env.GITHUB_HEAD_REF ||
      env.GITHUB_REF_NAME ||
      env.CI_COMMIT_REF_NAME ||
      (await git("branch", "--show-current")),
    commit: env.GITHUB_SHA || env.CI_COMMIT_SHA || (await git("rev-parse", "HEAD")),
  };
}
