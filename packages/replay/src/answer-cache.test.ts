import { scriptedModel } from "@spanreel/models";
import { answerCache, defineAgent } from "@spanreel/runtime";
import { expect, test } from "vitest";
import { addCase, openSet } from "./golden/add-case.ts";
import { replay } from "./replay.ts";
import { call, stage } from "./testing/stage.ts";

test.each([0, 60])("a hit replays whatever the cache holds, with reads trusted for %i s", async (seconds) => {
  const script = [call("read", { path: "notes" }), "They say: text of notes."];
  const config = { answerCache: answerCache({ trustReadsSeconds: seconds }) };
  const { folder, tools, ran } = await stage(script, { config, task: "Show the notes" });
  const agent = defineAgent({ name: "a", system: "Be brief.", telemetry: false, tools, ...config });
  await agent.run("Show the notes", { userId: "ann", model: scriptedModel(script) });
  const { run } = await agent.run("Please show me the notes", { userId: "ann", model: scriptedModel([]) });
  expect(run.model).toBe("answer-cache");
  await addCase(await openSet(folder), run, { name: "hit" });

  ran.length = 0;
  const verdicts = async () => (await replay(folder)).map(({ verdict }) => verdict);
  expect(await verdicts()).toEqual(["passed", "passed"]);
  config.answerCache.clear();
  expect(await verdicts()).toEqual(["passed", "passed"]);
  expect(ran).toEqual([]);
});
