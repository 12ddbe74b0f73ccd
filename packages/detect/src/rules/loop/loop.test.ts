import { describe, expect, test } from "vitest";
import { call, diagnose, kinds, times, user } from "../../testing/runs.ts";

describe("repeat", () => {
  test("twelve identical calls are one finding", () => {
    expect(diagnose(times(12, () => call("list_dir", { path: "/etc/app" }, []))).findings).toMatchObject([
      {
        kind: "repeat",
        message: 'list_dir("/etc/app") was called 12 times and returned [] each time.',
        wastedTokens: 16_500,
      },
    ]);
  });

  test("whatever the order of the keys, or the time that each took", () => {
    const calls = [
      { a: 1, b: 2 },
      { b: 2, a: 1 },
      { a: 1, b: 2 },
    ].map((args, n) => call("grep", args, `none in 0.${n}s`));
    expect(kinds(calls)).toEqual(["repeat"]);
  });

  test("leaves alone changing results, tests after each edit, and one tool over many inputs", () => {
    expect(kinds(times(30, (n) => call("get_job", { id: 1 }, `${n}%`)))).toEqual([]);
    expect(
      kinds(times(8, (n) => [call("edit_file", { line: n }), call("run_tests", {}, "1 failing")]).flat()),
    ).toEqual([]);
    expect(kinds(times(50, (n) => call("check_file", { path: `${n}.log` }, "clean")))).toEqual([]);
  });

  test("polling has a finite budget", () => {
    const tools = [{ name: "get_job", pollingBudget: 15 }];
    expect(
      kinds(
        times(15, () => call("get_job", {}, "running")),
        { tools },
      ),
    ).toEqual([]);
    expect(
      kinds(
        times(16, () => call("get_job", {}, "running")),
        { tools },
      ),
    ).toEqual(["repeat"]);
    expect(kinds([user("Wait until the job ends"), times(8, () => call("get_job", {}, "running"))])).toEqual(
      [],
    );
  });
});

describe("oscillation", () => {
  test("A, B, A, B with nearly the same arguments", () => {
    const round = (query) => [
      call("search", { query }, "see the index"),
      call("read_index", {}, "use search"),
    ];
    expect(kinds([round("reset the admin password"), round("Reset admin password")])).toEqual([
      "oscillation",
    ]);
  });

  test("a cycle of five is one finding", () => {
    const round = times(5, (n) => call(`get_${n}`, {}, n));
    expect(diagnose([round, round, round]).findings).toMatchObject([{ evidence: { period: 5, times: 3 } }]);
  });

  test("leaves paging alone", () => {
    expect(
      kinds(
        times(20, (page) => [
          call("fetch_page", { page }, `rows ${page}`),
          call("store_page", { page }),
        ]).flat(),
      ),
    ).toEqual([]);
  });
});

describe("retry-spiral", () => {
  const tries = (count) => times(count, (n) => call("get_user", { name: `ana${n}` }, "User not found."));
  test("failures with shuffled arguments", () => expect(kinds(tries(5))).toEqual(["retry-spiral"]));
  test("leaves alone two retries and a success", () =>
    expect(kinds([tries(3), call("get_user", { name: "Ana" })])).toEqual([]));
});

describe("no-progress", () => {
  const words = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu".split(" ");
  test("ten iterations with nothing new", () => {
    expect(kinds(words.map((query) => call("search", { query }, "No results")))).toEqual(["no-progress"]);
  });
  test("leaves alone a run that keeps learning, or marks its progress", () => {
    expect(kinds(words.map((query) => call("search", { query }, query)))).toEqual([]);
    expect(kinds(words.map((query) => call("search", { query }, "", { progress: query })))).toEqual([]);
  });
});

describe("what counts as the same", () => {
  const task = user("Find the config");

  test.each([
    ["a request id", (n) => call("search", { q: "x" }, { hits: [], request_id: `r${n}` })],
    [
      "a time stamp",
      (n) => call("search", { q: "x" }, { hits: [], timestamp: `2026-01-01T10:00:0${n}Z`, took_ms: n }),
    ],
    ["an error's reference", (n) => call("search", { q: "x" }, `Error 500 (trace 100${n})`)],
    ["the model's reason", (n) => call("search", { q: "x", reason: `Attempt ${n}` }, [])],
  ])("calls that differ only in %s are a repeat", (_, make) =>
    expect(kinds([task, times(3, make)])).toEqual(["repeat"]),
  );

  test("a wait that paid off is polling, within its budget", () => {
    const wait = (count) => [
      times(count, () => call("get_export", {}, "pending")),
      call("get_export", {}, "done"),
    ];
    expect(kinds([task, ...wait(5)])).toEqual([]);
    expect(kinds([task, ...wait(21)])).toEqual(["repeat"]);
  });

  test.each(["Error: no such user", "No results"])(
    "looking up the user's own list is progress, even with %j",
    (result) => {
      const names = times(15, (n) => `user${n}`);
      const lookups = names.map((name) => call("lookup", { name }, result));
      expect(kinds([user(`Look up ${names.join(", ")}.`), lookups])).toEqual([]);
      expect(kinds([task, lookups])).toHaveLength(1);
    },
  );
});

describe("through a shell or a queue", () => {
  const shell = (command, result, more = {}) => call("bash", { command, ...more }, result);

  test("waiting that was asked for has the polling budget", () => {
    const waits = (count) => [
      user("Wait until the server is up"),
      times(count, () => [shell("curl localhost", "starting"), shell("sleep 5", "")]).flat(),
    ];
    expect(kinds(waits(6))).toEqual([]);
    expect(kinds(waits(25))).toEqual(["oscillation"]);
  });

  test("a new label or time does not make a new call", () => {
    expect(kinds(times(3, (n) => shell("make", "no rule", { description: `Try ${n}` })))).toEqual(["repeat"]);
    expect(kinds(times(3, (n) => call("get_logs", {}, `2026-01-01T10:00:0${n}Z none`)))).toEqual(["repeat"]);
    expect(kinds(times(3, (n) => call("get_time", {}, `2026-01-01T10:00:0${n}Z`)))).toEqual([]);
  });

  test("acknowledging each new message is progress", () =>
    expect(kinds(times(9, (n) => [call("next_job", {}, `job ${n}`), call("ack", {})]))).toEqual([]));

  test("so is working down a listing, whatever each item holds", () => {
    const logs = times(5, (n) => `crash-${n}.log`);
    const reads = logs.map((name) => call("read_file", { path: `/logs/${name}` }, `Error: lost ${name}`));
    expect(kinds([call("list_dir", { path: "/logs" }, logs), reads])).toEqual([]);
  });
});

test("searches that find nothing are no failures, though the shell marks them so", () => {
  const shell = (command) => call("shell", { command }, "Exit code 1", { outcome: "error" });
  expect(kinds(times(4, (n) => shell(`grep -r name${n} src`)))).toEqual([]);
  expect(kinds(times(4, (n) => shell(`make target${n}`)))).toEqual(["retry-spiral"]);
});

test.each([
  ['No results found for "QUERY".', ["no-progress"]],
  ["Không tìm thấy kết quả cho QUERY", ["no-progress"]],
  ["3 results for QUERY", []],
  ["No results in News.\nWeb: QUERY", []],
])("twelve reworded searches that each give %j", (result, found) =>
  expect(
    kinds(times(12, (n) => call("search", { query: `acme ${n}` }, result.replace("QUERY", `acme ${n}`)))),
  ).toEqual(found),
);
