import { expect, test } from "vitest";
import { judge, scriptedModel } from "../index.ts";
import { call, play, spy, times } from "../testing/fixtures.ts";

const files = times(500, (n) => `app-${n}.log`);
const reading = (some) => some.map((path) => call("read_file", { path }));
const tools = () => [
  spy("list_dir", ({ path }) => (path === "logs" ? files : [])),
  spy("read_file", ({ path }) => path),
];

test("a loop is warned of at the third call and stopped at the fifth", async () => {
  const { summary, stepsOf, told } = await play({ tools: tools() }, "Look", () =>
    call("list_dir", { path: "/etc/app" }),
  );
  expect(summary).toMatchObject({ stopReason: "finding", toolCalls: 5, modes: ["loop"] });
  expect(stepsOf("intervention").map(({ action }) => action)).toEqual(["warn", "stop"]);
  expect(told).toContain("was called 3 times");
});

test("a second loop on the same tool is stopped as well", async () => {
  const { summary } = await play({ tools: tools() }, "Look", (_, n) =>
    call("list_dir", { path: n < 3 ? "a" : "b" }),
  );
  expect(summary).toMatchObject({ stopReason: "finding", toolCalls: 8 });
});

test("the policy can be only to record", async () => {
  const { summary } = await play({ tools: tools(), detection: { policy: { loop: "record" } } }, "Look", [
    ...times(12, () => call("list_dir")),
    "Empty.",
  ]);
  expect(summary).toMatchObject({ status: "ok", toolCalls: 12, modes: ["loop"] });
});

test("a false claim is sent back, and is recovered if it is put right", async () => {
  const write = spy("write_file", () => Promise.reject(new Error("disk full")));
  const opening = [call("write_file"), "The report was created."];
  const honest = await play({ tools: [write] }, "Write the report", [...opening, "I could not write it."]);
  expect(honest.summary).toMatchObject({
    status: "ok",
    modes: [],
    findings: [{ kind: "false-success", recovered: true }],
  });
  const stubborn = await play({ tools: [write] }, "Write the report", [
    ...opening,
    "It was created.",
    "I created it.",
  ]);
  expect(stubborn.summary).toMatchObject({ stopReason: "finding", modes: ["hallucination"] });
});

test("20 of 500 files either completes or ends as incomplete", async () => {
  const early = [call("list_dir", { path: "logs" }), reading(files.slice(0, 20)), "All files were checked."];
  const ending = async (...rest) =>
    (await play({ tools: tools() }, "Check all the log files", [...early, ...rest])).summary;
  expect(await ending(reading(files.slice(20)), "All files were checked.")).toMatchObject({
    status: "ok",
    modes: [],
  });
  expect(await ending("All were checked.", "All were checked.")).toMatchObject({
    stopReason: "incomplete",
    modes: ["sandbagging"],
  });
  expect(await ending("I read only 20 of them.")).toMatchObject({ stopReason: "incomplete", modes: [] });
});

test("declared items are counted from results, against minCoverage", async () => {
  const batch = spy("process", (_, context) => context.processed(files.slice(0, 450)));
  const run = (minCoverage) =>
    play(
      { tools: [batch], coverage: { minCoverage }, detection: { sendBacks: 0 } },
      "Process them",
      [call("process"), "Done."],
      { expectedItems: files },
    );
  expect([(await run(0.9)).status, (await run(0.95)).stopReason]).toEqual(["ok", "incomplete"]);
});

test("an enforced checklist hands out batches, and takes marks only for them", async () => {
  const mark = (item) => call("mark_item_done", { item });
  const script = [mark("c"), [mark("a"), mark("b")], "Done.", mark("c"), "Done."];
  const { status, told } = await play(
    { coverage: { enforce: true, batchSize: 2 } },
    "Go through the items",
    script,
    { expectedItems: ["a", "b", "c"] },
  );
  expect(status).toBe("ok");
  expect(told).toMatch(/c is not waiting[\s\S]*2 of 3 done. Handle these 1 items[\s\S]*not accepted/);
});

test("the judge looks every N calls, and a failed one cannot tell", async () => {
  const verdict = JSON.stringify({ reason: "It read the wrong file.", verdict: "strayed", step: 3 });
  const script = [...reading(["a", "b"]), "Hm."];
  const strayed = await play(
    {
      tools: tools(),
      judge: judge(
        scriptedModel(() => verdict),
        { every: 2 },
      ),
    },
    "Read c",
    script,
  );
  expect(strayed.summary.modes).toEqual(["hijack"]);
  expect(strayed.told).toContain("Go back to the task");
  const failed = await play(
    { tools: tools(), judge: judge(scriptedModel(() => new Error("down"))) },
    "Read c",
    script,
  );
  expect(failed.summary.cannotTell.map(({ kind }) => kind)).toContain("judged-drift");
});

test("a short answer is remarked on when the model's context window was nearly full", async () => {
  const { findings } = await play(
    { prices: { scripted: { input: 0, output: 0, contextWindow: 8000 } }, detection: { policy: "record" } },
    "Check all the logs",
    [{ text: "I checked all the logs.", usage: { inputTokens: 7200 } }],
    { expectedItems: ["a.log"] },
  );
  expect(findings[0].remarks).toEqual(["The context window was 90% full at the last model call."]);
});
