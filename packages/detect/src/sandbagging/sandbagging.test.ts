import { describe, expect, test } from "vitest";
import { call, diagnose, kinds, says, step, times, user } from "../testing/runs.ts";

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

  test("to say that there were no errors owns up to nothing", () => {
    const answer = says("I checked all the logs; there were no errors.");
    expect(kinds([task, listing, reads, answer])).toEqual(["low-coverage"]);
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
