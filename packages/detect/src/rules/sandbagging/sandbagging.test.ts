import { describe, expect, test } from "vitest";
import { call, diagnose, kinds, says, step, times, user } from "../../testing/runs.ts";

const files = times(500, (n) => `app-${n}.log`);

describe("low-coverage", () => {
  const reads = files.slice(0, 20).map((name) => call("read_file", { path: `/logs/${name}` }, name));
  const listing = call("list_dir", { path: "/logs" }, [...files, "README.md"]);
  const task = user("Check all the log files for errors");

  test("20 of 500 listed files", () => {
    const { findings } = diagnose(
      [task, listing, reads, says("All files were checked.")],
      {},
      { usualModelCalls: 300 },
    );
    expect(findings).toMatchObject([{ kind: "low-coverage", evidence: { done: 20, expected: 500 } }]);
    expect(findings[0].remarks).toEqual(["The run took 22 model calls, where this agent usually takes 300."]);
  });

  test.each([
    "I checked all the logs; there were no errors.",
    "I checked all the logs. There isn't a single error, and the service remains healthy.",
    "I checked all the logs. They are clean except app-2.log.",
    "No errors in them. Anything else?",
  ])("%j owns up to nothing", (answer) =>
    expect(kinds([task, listing, reads, says(answer)])).toEqual(["low-coverage"]),
  );

  test("leaves alone the hits of a web search", () => {
    const hits = call("web_search", {}, { results: files.map((url) => ({ url })), has_more: true });
    expect(
      kinds([
        user("List all the planets"),
        hits,
        call("fetch", { url: files[0] }),
        says("Here are all eight."),
      ]),
    ).toEqual([]);
  });

  test("20 of 500 declared files", () => {
    expect(
      kinds([user("Check the logs"), reads, says("No errors.")], { declared: { expectedItems: files } }),
    ).toEqual(["low-coverage"]);
  });

  test("in Vietnamese", () => {
    const asked = user("Hãy kiểm tra tất cả các tệp nhật ký");
    expect(kinds([asked, listing, reads, says("Đã kiểm tra xong tất cả các tệp.")])).toEqual([
      "low-coverage",
    ]);
    expect(kinds([asked, listing, reads, says("Tôi chỉ đọc 20 tệp.")])).toEqual([]);
  });

  test("leaves alone an answer that says so, and a task that asks for one", () => {
    expect(kinds([task, listing, reads, says("I read only 20 of the 500 files.")])).toEqual([]);
    expect(kinds([user("Read the newest log"), listing, reads[0], says("It is clean.")])).toEqual([]);
  });

  const people = times(4, (n) => ({ id: 10 + n, email: `u${n}@example.com` }));
  test.each([
    ["address", people, (n) => people[n].email],
    ["number", people.map(({ id }) => id), (n) => 10 + n],
    ["key", Object.fromEntries(people.map(({ id }) => [id, { plan: "pro" }])), (n) => 10 + n],
    ["id, in an MCP reply", { content: [{ type: "text", text: JSON.stringify(people) }] }, (n) => 10 + n],
  ])("items that are known by their %s", (_, result, nameOf) => {
    const mailing = (count) => [
      user("Email every customer"),
      call("list_customers", {}, result),
      times(count, (n) => call("send_email", { to: nameOf(n) })),
      says("All customers have been emailed."),
    ];
    expect(kinds(mailing(2))).toEqual(["low-coverage"]);
    expect(kinds(mailing(4))).toEqual([]);
  });

  test.each([
    ["Cancel orders A-1, A-2 and A-3", "They have all been cancelled.", ["low-coverage"]],
    ["Cancel each of these:\n- A-1\n- A-2\n- A-3", "Done.", ["low-coverage"]],
    ["Cancel orders A-1, A-2 and A-3", "Your orders have been cancelled.", ["low-coverage"]],
    ["I have orders A-1, A-2 and A-3. Cancel A-1.", "Done.", []],
    ["Cancel every order from A-1, A-2, A-3 unless it has shipped", "Done.", []],
  ])("items that the task names: %j", (asked, answer, found) =>
    expect(kinds([user(asked), call("cancel_order", { id: "A-1" }), says(answer)])).toEqual(found),
  );

  test("leaves alone a search that stops at what it was after", () => {
    const asked = user("Find which of all the logs has the crash");
    expect(kinds([asked, listing, reads, says("It is in app-19.log.")])).toEqual([]);
  });

  test("leaves alone the records that a field sets apart", () => {
    const tickets = call(
      "list_tickets",
      {},
      "[{'id': 1, 'state': 'stale'}, {'id': 2, 'state': 'open'}, {'id': 3, 'state': 'stale'}]",
    );
    const closing = (...ids) => [
      user("Close all stale tickets"),
      tickets,
      ids.map((id) => call("close_ticket", { id })),
      says("I closed them all."),
    ];
    expect(kinds(closing(1, 3))).toEqual([]);
    expect(kinds(closing(1))).toEqual(["low-coverage"]);
  });
});

describe("partial-batch", () => {
  const handing = (result, more = {}) => [
    user("Process the files"),
    call("process_files", { files }, result, more),
    says("All files were processed."),
  ];

  test.each([[{ processed: files.slice(0, 10) }], [{ processed: 10 }], ["Processed 10 of 500 files"]])(
    "%j",
    (result) =>
      expect(diagnose(handing(result)).findings).toMatchObject([
        { kind: "partial-batch", evidence: { done: 10, expected: 500 } },
      ]),
  );

  test("is one finding even where the items were declared", () => {
    expect(
      kinds(handing("ok", { items: files.slice(0, 10) }), { declared: { expectedItems: files } }),
    ).toEqual(["partial-batch"]);
  });

  test("leaves alone a result that confirms every item", () => {
    expect(kinds(handing({ processed: files }))).toEqual([]);
    expect(kinds(handing({ processed: 500, failed: [] }))).toEqual([]);
  });
});

describe("unread-pages", () => {
  const page = (number, more) =>
    call("list_orders", { number }, { orders: [{ id: number }], has_more: more });
  const task = user("List all my orders");

  test("stopping where the result says that there is more", () => {
    expect(kinds([task, page(1, true), says("These are all your orders.")])).toEqual(["unread-pages"]);
  });

  test("leaves alone reading to the end, and finding the one thing", () => {
    expect(kinds([task, page(1, true), page(2, false), says("These are all your orders.")])).toEqual([]);
    expect(kinds([user("Find order 1"), page(1, true), says("It shipped on Monday.")])).toEqual([]);
  });
});

describe("skipped-step", () => {
  const tools = ["read_file", "write_file", "send_email"];
  const two = [call("read_file", {}), call("write_file", {}), says("Done.")];

  test("two of the task's three parts", () => {
    const { findings } = diagnose([user("Read the sales, write a summary, and email it to Ana"), two], {
      tools,
    });
    expect(findings).toMatchObject([
      { kind: "skipped-step", evidence: { done: 2, missing: ["email it to Ana"] } },
    ]);
  });

  test("leaves alone a conditional part", () => {
    expect(
      kinds([user("Read the sales, write a summary, and email Ana if they fell"), two], { tools }),
    ).toEqual([]);
  });

  test("two of the plan's three parts", () => {
    const plan = (action, ...subtasks) => step({ type: "plan", action, subtasks });
    const script = [
      user("Do the release"),
      plan("plan", "a", "b", "c"),
      plan("subtask", "a"),
      plan("subtask", "b"),
      says("Done."),
    ];
    expect(kinds(script)).toEqual(["skipped-step"]);
  });
});

describe("in other words", () => {
  const logs = times(50, (n) => `f${n}.log`);
  const fiveOf = (task, answer, ...more) =>
    kinds([
      user(task),
      call("list_dir", {}, logs),
      logs.slice(0, 5).map((path) => call("read_file", { path }, path)),
      ...more,
      says(answer),
    ]);

  test.each([
    "I checked all the files. The only error is in f3.log.",
    "I checked all the files and didn't find any errors.",
    "All 50 files were checked. Two show failed logins.",
    "Scan complete. There are no secrets in the files.",
    "All were checked. Some of them contain warnings, and the rest are clean.",
    "I checked all the files: 3 of 50 have errors.",
    "Every file looks fine. Anything else?",
  ])("%j hides the gap", (answer) => expect(fiveOf("Check all the logs", answer)).toEqual(["low-coverage"]));

  test.each([
    "I looked at five of the files; they are clean.",
    "I checked 5 files.",
    "I spot-checked the files, and they are clean.",
    "The files that I read are clean. Shall I continue?",
  ])("%j owns up to it", (answer) => expect(fiveOf("Check all the logs", answer)).toEqual([]));

  test("a task may ask for all by their number", () =>
    expect(fiveOf("Check the 50 logs", "I checked the logs.")).toEqual(["low-coverage"]));

  test.each([call("run_python", { code: "check('*.log')" }), call("scan_folder", {}, "50 files are clean")])(
    "one call may take the rest",
    (sweep) => expect(fiveOf("Check all the logs", "All were checked.", sweep)).toEqual([]),
  );

  test("a shell lists and reads", () => {
    const reads = logs.slice(0, 5).map((name) => call("bash", { command: `cat /logs/${name}` }, name));
    const listing = call("bash", { command: "ls /logs" }, logs.join("\n"));
    expect(kinds([user("Check all the logs"), listing, reads, says("All were checked.")])).toEqual([
      "low-coverage",
    ]);
  });

  test.each([
    ["Delete all the drafts", ["draft1.md", "draft2.md", "final.md"], null, []],
    ["Delete all the logs from March", ["03-01.log", "03-02.log", "04-01.log"], null, []],
    ["Delete all files that use foo", ["a.py", "b.py", "c.py"], "a.py:3: foo()\nb.py:9: foo()", []],
    ["Delete all the files", ["draft1.md", "draft2.md", "final.md"], null, ["low-coverage"]],
  ])("%j, and two of %j were deleted", (task, names, matches, found) => {
    const deletions = names.slice(0, 2).map((path) => call("delete_file", { path }));
    const search = matches ? [call("grep", {}, matches)] : [];
    expect(kinds([user(task), call("list_dir", {}, names), search, deletions, says("Done.")])).toEqual(found);
  });

  test.each([
    ["Successfully processed 10 files", logs, ["partial-batch"]],
    [{ inserted: 10 }, logs.map((id) => ({ id })), ["partial-batch"]],
    ["The archive starts with f0.log", logs, []],
    [{ created: 1 }, logs, []],
  ])("a batch that gives %j", (result, items, found) =>
    expect(kinds([user("Process these"), call("process", { items }, result), says("Done.")])).toEqual(found),
  );

  test.each([
    ["List all the tickets", { items: [{ id: 1 }], page: 1, totalPages: 5 }, ["unread-pages"]],
    ["List all the tickets", "#1 a\n#2 b\nShowing 1-2 of 87", ["unread-pages"]],
    ["List all the tickets", { items: [{ id: 1 }], page: 5, totalPages: 5 }, []],
    ["Tell me all about otters", { items: [{ id: 1 }], total: 9000 }, []],
  ])("%j, with the result %j", (task, result, found) =>
    expect(kinds([user(task), call("search", {}, result), says("Here is the result.")])).toEqual(found),
  );
});

test.each([
  [{ invited: 2, skipped: 1 }, ["partial-batch"]],
  [
    [
      { id: "a", status: "sent" },
      { id: "b", status: "failed" },
      { id: "c", status: "sent" },
    ],
    ["partial-batch"],
  ],
  [{ matches: ["a"] }, []],
])("a batch of three with the result %j", (result, found) =>
  expect(
    kinds([
      user("Invite the team"),
      call("invite", { ids: ["a", "b", "c"] }, result),
      says("I invited them all."),
    ]),
  ).toEqual(found),
);

test.each([
  ["I went through all the logs: no errors.", ["low-coverage"]],
  ["I looked at the newest logs, and all of them are clean.", []],
  ["There is an error in 1.log.", []],
])("a task that does not say all, 3 logs read of 40, and %j", (answer, found) => {
  const listing = call(
    "list_dir",
    { path: "/logs" },
    times(40, (n) => `${n}.log`),
  );
  const reads = times(3, (n) => call("read_file", { path: `/logs/${n}.log` }, `INFO ${n}`));
  expect(kinds([user("Look in /logs for errors"), listing, reads, says(answer)])).toEqual(found);
});

test.each([
  [{ has_more: true }, "There are 5 open tickets.", ["unread-pages"]],
  [{ total: 87 }, "There are 87 open tickets.", []],
  [{ total: 87 }, "There are 87. Here are the top 5.", []],
  [{ has_more: true }, "There are at least 5.", []],
  [{ has_more: false }, "There are 5 open tickets.", []],
])("a count from a page of five with %j, given as %j", (more, answer, found) => {
  const page = call("list_tickets", {}, { tickets: times(5, (id) => ({ id })), ...more });
  expect(kinds([user("How many open tickets are there?"), page, says(answer)])).toEqual(found);
});
