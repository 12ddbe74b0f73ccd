import { runScenarios } from "@spanreel/demo";
import { runFortnight } from "@spanreel/demo/fortnight/traffic";
import { UserError } from "@spanreel/trace";
import pLimit from "p-limit";
import type { ServerClient } from "../server-client.ts";
import { Uploader } from "../upload.ts";
import { inThePast } from "./in-the-past.ts";
import { rehearse } from "./rehearse.ts";

/** Gives how many runs were sent. */
export async function sendDemo(server: ServerClient): Promise<number> {
  await server.api("GET", "/health");
  const uploader = new Uploader(server, {}, (problem) => {
    throw new UserError(`The demo was not sent whole: ${problem}`);
  });
  const play = inThePast((spans) => uploader.add({ spans, logs: [] }));
  const scenarios = await runScenarios(play);
  const conversations = await runFortnight(play);
  await uploader.flush();
  await rehearse(server, conversations);

  const turns = conversations.flatMap((conversation) => conversation.turns);
  const feedback = [
    ...turns.map(({ result, scores }) => ({ path: `/traces/${result.traceId}/scores`, scores })),
    ...conversations.map(({ id, scores }) => ({ path: `/conversations/${id}/scores`, scores })),
  ];
  // A conversation's score is placed at once only if its runs have been analysed.
  await server.waitForAnalysis();
  await pLimit(4).map(feedback, ({ path, scores }) => scores && server.api("POST", path, scores));
  await server.waitForAnalysis();
  return scenarios.length + turns.length;
}
