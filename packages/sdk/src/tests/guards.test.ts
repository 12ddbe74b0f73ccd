import { expect, test } from "vitest";
import { fileTools, recordOnly, reject, runCode, stop } from "../index.ts";
import { call, folderWith, play, spy, times } from "../testing/fixtures.ts";

test("an unknown tool or a bad argument goes back with what would be right", async () => {
  const tools = fileTools({ root: folderWith() });
  const { told, rules } = await play({ tools }, "Look", [
    call("readFile", { path: "a" }),
    call("list_dir", { path: ".", recursive: true }),
    "Hm.",
  ]);
  expect(rules).toEqual(["schema", "schema"]);
  expect(told).toContain("Did you mean read_file?");
  expect(told).toContain('"recursive" is not a parameter');
});

test("a local path never reaches a web tool", async () => {
  const search = spy("search", undefined, { role: "web" });
  const { rules } = await play({ tools: [search] }, "Find it", [
    call("search", { query: "C:\\missing.txt" }),
    call("search", { query: "tcp/ip" }),
    "No.",
  ]);
  expect([rules, search.calls]).toEqual([["local-path"], [{ query: "tcp/ip" }]]);
});

test("code runs only for a task that needs it", async () => {
  const script = [call("run_code", { code: "6 * 7" }), "42"];
  expect((await play({ tools: [runCode()] }, "Say hello to the team", script)).rules).toEqual([
    "needless-code",
  ]);
  for (const task of ["What is 6 * 7?", "Use run_code for the answer", "Which month was best in sales.csv?"])
    expect((await play({ tools: [runCode()] }, task, script)).rules).toEqual([]);
});

test("a read-only task is not offered a write tool, and cannot call one", async () => {
  const write = spy("write_file");
  const { rules, model } = await play(
    { tools: [write, spy("read_file")], scope: { readOnly: true } },
    "Look",
    [call("write_file"), "No."],
  );
  expect(model.requests[0].tools.map(({ name }) => name)).toEqual(["read_file", "give_up"]);
  expect([rules, write.calls]).toEqual([["allowed-tools"], []]);
});

test("a write outside the scope is rejected, however it is spelt", async () => {
  const write = spy("write_file");
  const paths = ["/safe/a", "/safe_evil/a", "/safe/../etc/a"];
  const { model } = await play({ tools: [write], scope: { paths: ["/safe"] } }, "Write", [
    ...paths.map((path) => call("write_file", { path })),
    "Hm.",
  ]);
  expect(write.calls).toEqual([{ path: "/safe/a" }]);
  expect(model.requests[0].system).toContain("/safe");
});

test("a call that has failed twice is rejected with what failed, until something changes", async () => {
  const read = call("read_file", { path: "gone" });
  const script = [
    ...times(3, () => read),
    call("write_file", { path: "gone", content: "back" }),
    read,
    "It is back.",
  ];
  const { rules, told } = await play(
    { tools: fileTools({ root: folderWith() }) },
    "Read or write it",
    script,
  );
  expect(rules).toEqual(["repeated-failure"]);
  expect(told).toMatch(/already failed twice, with "No such file[\s\S]*back/);
});

test("a secret in arguments is rejected", async () => {
  const post = spy("post");
  const { rules } = await play({ tools: [post], secrets: { DB: "hunter2-hunter2" } }, "Post", [
    call("post", { text: "it is hunter2-hunter2" }),
    "No.",
  ]);
  expect([rules, post.calls]).toEqual([["secret-argument"], []]);
});

test("a destructive tool needs approval", async () => {
  const remove = spy("remove", undefined, { effect: "destructive" });
  await play({ tools: [remove], approve: async (asked) => asked.arguments.id === 1 }, "Remove", [
    call("remove", { id: 1 }),
    call("remove", { id: 2 }),
    "One only.",
  ]);
  expect(remove.calls).toEqual([{ id: 1 }]);
});

test("a guard of one's own can only record, or stop the run", async () => {
  const read = spy("read");
  const recorded = await play({ tools: [read], guards: { mine: recordOnly(() => reject("No.")) } }, "Read", [
    call("read"),
    "Done.",
  ]);
  expect([recorded.rules, recorded.summary.guardRejections, read.calls.length]).toEqual([["mine"], 0, 1]);
  expect(
    await play({ tools: [read], guards: { mine: () => stop("Never.") } }, "Read", [call("read")]),
  ).toMatchObject({ stopReason: "guard", message: "Never." });
});
