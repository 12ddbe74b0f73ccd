import { Attr } from "@spanreel/trace";
import { protobuf, traceOf } from "../e2e/testing/workload.ts";
import { analysed, sendAll, TRACES_A_REQUEST } from "./load.ts";
import { msOf, percentileOf, report } from "./measure.ts";
import { get, start } from "./stack.ts";

const DAYS = 20;
const RULES = "Read the logs before you answer, and name the file that shows the cause. ".repeat(30);

/** The nth of so many runs. Every run has a user and a conversation, and every third has feedback. */
function runOf(n: number, runs: number, now: number) {
  const version = 1 + Math.floor((4 * n) / runs);
  const startedAt = Math.round(now - DAYS * 86_400_000 * (1 - n / runs));
  const scores = { thumbs: Number(n % 30 > 0), rating: 1 + (n % 5) };
  const attributes = {
    "gen_ai.agent.version": String(version),
    "gen_ai.conversation.id": `chat-${Math.floor(n / 3)}`,
    "user.id": `user-${Math.floor(n / 3) % 2000}`,
    ...(n % 3 === 0 && { [Attr.scores]: JSON.stringify(scores) }),
  };
  const content = `It is ${new Date(startedAt).toISOString()}.\n${RULES}\nTry at most ${version + 5} files.`;
  const prompt = { "gen_ai.system_instructions": JSON.stringify([{ type: "text", content }]) };
  return traceOf(`weekly-${n}`, { loops: n % 20 === 0, startedAt, attributes }).map((span) =>
    span.attributes["gen_ai.operation.name"] === "chat"
      ? { ...span, attributes: { ...span.attributes, ...prompt } }
      : span,
  );
}

/** The pages of releases, conversations, users and feedback, on a database of their own: other loads have none of these. */
export async function weeklyPages(spans: number) {
  await using stack = await start();
  const { server, sql } = stack;
  const [runs, now] = [spans / 20, Date.now()];
  for (let first = 0; first < runs; first += 20 * TRACES_A_REQUEST) {
    const requests = Array.from({ length: 20 }, (_, request) => {
      const from = first + request * TRACES_A_REQUEST;
      const made = Array.from({ length: TRACES_A_REQUEST }, (_, n) => runOf(from + n, runs, now)).flat();
      return { body: protobuf(made), traceId: made[0].traceId };
    });
    await sendAll(server, requests);
  }
  await analysed(server);
  await sql`vacuum analyze`;

  const comparison = "/releases/compare?agent=triage&a=version:3&b=version:4";
  // A comparison that found no runs would be quick for the wrong reason.
  if ((await server.get(comparison)).verdict === "too-few") throw new Error("The releases have no runs.");
  const [incident] = (await server.get("/incidents")).incidents;
  const pages = {
    "the releases": "/releases",
    "two releases compared": comparison,
    "the overview, with releases": "/?range=30d",
    "an incident, with its release": `/incidents/${incident.id}`,
    "the conversations": "/traces/conversations?range=30d",
    "the users, by cost": "/traces/users?range=30d&sort=costUsd",
    "the feedback": "/traces/feedback?range=30d",
    "the runs with a bad score": "/traces?score=rating<2",
    "the checks": "/checks",
  };
  for (const [name, path] of Object.entries(pages)) {
    await get(server, path);
    report(`p95: ${name}`, await percentileOf(0.95, 40, () => msOf(() => get(server, path))), "ms");
  }
}
