import { runScenarios } from "@spanreel/demo";
import { runFortnight } from "@spanreel/demo/fortnight/traffic";
import type { Scores } from "@spanreel/runtime";
import { type Span, UserError } from "@spanreel/trace";
import pLimit from "p-limit";
import type { ServerClient } from "../server-client.ts";
import { Uploader } from "../upload.ts";
import { inThePast } from "./in-the-past.ts";
import { asDemo, realRuns } from "./real-runs.ts";
import { rehearse } from "./rehearse.ts";

const HOUR_MS = 3_600_000;

/** Gives how many runs were sent. */
export async function sendDemo(server: ServerClient): Promise<number> {
  await server.api("GET", "/health");
  const uploader = new Uploader(server, {}, (problem) => {
    throw new UserError(`The demo was not sent whole: ${problem}`);
  });
  const traces: Span[][] = realRuns().map((spans, at) => asDemo(spans, Date.now() - (at + 1) * HOUR_MS));
  const play = inThePast((spans) => traces.push(spans));
  await runScenarios(play);
  const conversations = await runFortnight(play);
  const post = async (path: string, scores: Scores | null): Promise<unknown> =>
    scores && server.api("POST", `${path}/scores`, scores);

  // The runs' scores go first, so that no run is analysed twice for them.
  const turns = conversations.flatMap((conversation) => conversation.turns);
  await pLimit(4).map(turns, ({ result, scores }) => post(`/traces/${result.traceId}`, scores));
  for (const spans of traces) await uploader.add({ spans, logs: [] });
  await uploader.flush();
  await rehearse(server, conversations);
  // A conversation's score is placed at once only if its runs have been analysed.
  await server.waitForAnalysis();
  await pLimit(4).map(conversations, ({ id, scores }) => post(`/conversations/${id}`, scores));
  await server.waitForAnalysis();
  return traces.length;
}
