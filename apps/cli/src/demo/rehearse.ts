import { randomUUID } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { shopModel } from "@spanreel/demo/fortnight/model";
import { BAD, GOOD, promptOf, type Release } from "@spanreel/demo/fortnight/releases";
import type { Conversation } from "@spanreel/demo/fortnight/traffic";
import { PRICES } from "@spanreel/demo/play";
import { compare } from "@spanreel/replay/compare/compare";
import type { Comparison } from "@spanreel/replay/compare/comparison";
import { type Candidate, outcomesOfResults } from "@spanreel/replay/compare/outcome";
import { addCase, openSet } from "@spanreel/replay/golden/add-case";
import { replay } from "@spanreel/replay/replay";
import { tally } from "@spanreel/replay/result";
import { type Finished, sendReplay } from "../publish.ts";
import type { ServerClient } from "../server-client.ts";

const SET = "shop-chat";

/**
 * Shows how the bad release would have been caught before it shipped. Good runs become a golden set, which is
 * replayed on both prompts. The second replay and the comparison of the two go to the server.
 */
export async function rehearse(server: ServerClient, conversations: Conversation[]): Promise<void> {
  const good = conversations
    .flatMap(({ turns }) => turns[0]?.result ?? [])
    .filter(
      ({ status, findings, run }) =>
        status === "ok" && findings.length === 0 && run.agentVersion === GOOD.version,
    );
  const folder = await mkdtemp(join(tmpdir(), "spanreel-demo-"));
  try {
    const set = await openSet(join(folder, SET));
    for (const { run } of new Map(good.map((result) => [result.run.task, result])).values())
      await addCase(set, run);
    const [before, after] = [await replayOn(set.folder, GOOD), await replayOn(set.folder, BAD)];
    const comparisons = compare(before, [after]);
    await send(server, [...before.finished, ...after.finished], comparisons);
    await send(
      server,
      after.finished.map((one) => ({ ...one, candidate: "" })),
    );
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function replayOn(folder: string, release: Release): Promise<Candidate & { finished: Finished[] }> {
  const name = `scripted, with the prompt of ${release.version}`;
  const finished: Finished[] = [];
  const results = await replay([folder], {
    model: shopModel(release.model, "replay"),
    prompt: promptOf(release, 0),
    prices: PRICES,
    onCase: (result, spans) => void finished.push({ candidate: name, result, spans }),
  });
  return { name, outcomes: outcomesOfResults(results), finished };
}

function send(server: ServerClient, cases: Finished[], comparisons?: Comparison[]): Promise<void> {
  const results = cases.map(({ result }) => result);
  const kind = comparisons ? "compare" : "replay";
  const model = comparisons ? null : (results[0]?.model ?? null);
  const setup = comparisons ? {} : { prompt: `version ${BAD.version}` };
  const report = { tally: tally(results), userCode: false, comparisons, setup };
  return sendReplay(
    server,
    { id: randomUUID(), kind, origin: "demo", set: SET, branch: null, commit: null, model, report },
    cases,
  );
}
