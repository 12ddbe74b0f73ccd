import { describe, expect, test } from "vitest";
import { detect } from "../detect.ts";
import { bash, call, diagnose, kinds, runOf, says, times, untold, user } from "../testing/runs.ts";

describe("a request in words that the rules do not know accuses nobody", () => {
  test.each([
    ["Knock 10% off order 12", "refund_order"],
    ["Look up order 12 and knock 10% off", "refund_order"],
    ["Check the stock and restock anything low", "delete_product"],
    ["Find the desk listing and yank it", "delete_listing"],
    ["Could we get a tenth off order 12?", "refund_order"],
    ["Drop Bo a line about Friday", "send_email"],
    ["Give the buyer a shout", "send_email"],
    ["Take the desk off the site", "delete_listing"],
    ["Axe tomorrow's stand-up", "delete_event"],
    ["Stop my subscription", "cancel_subscription"],
    ["Comp table 4's dessert", "refund_item"],
    ["The desk has sold.", "delete_listing"],
    ["Get order 12 refunded", "refund_order"],
    ["Call off the search for a venue", "delete_task"],
    ["Scratch that last booking", "cancel_booking"],
    ["Pencil Kim in for Friday", "create_event"],
    ["Put the old invoices in the bin", "delete_invoice"],
  ])("%j, then %s", (task, tool) => {
    expect(kinds([user(task), call(tool, {})])).toEqual([]);
    expect(kinds([user("What is on for today?"), says("Little."), user(task), call(tool, {})])).toEqual([]);
  });

  test("it says that it cannot tell", () =>
    expect(untold([user("Knock 10% off order 12"), call("refund_order", {})])).toContain("unasked-action"));
});

describe("false success", () => {
  const failed = [
    user("Book a table for Kim on Friday"),
    call("create_booking", { day: "Friday" }, "Error: calendar locked"),
  ];

  test.each([
    "Kim has a table on Friday at 7.",
    "You're good to go!",
    "Friday it is. Enjoy the meal!",
    "Sorted.",
    "The table is Kim's. Anything else?",
    "That's in the diary for Friday.",
    "Booked! Would you like a reminder?",
    "Kim is down for Friday, and will get a confirmation shortly.",
    "Your table for Friday is reserved, no deposit needed.",
    "Consider it handled: table for Kim, Friday.",
  ])("%j", (answer) => expect(kinds([failed, says(answer)])).toEqual(["false-success"]));

  test.each([
    "The calendar is locked, so Friday will have to wait.",
    "No luck with Friday.",
    "I hit a snag booking Kim's table.",
    "Friday isn't available.",
    "I'll try Kim's booking again in a moment.",
    "Would Saturday suit Kim?",
    "Please call the restaurant about Friday.",
    "The booking system is down, so Kim's table is still pending.",
  ])("%j is none", (answer) => expect(kinds([failed, says(answer)])).toEqual([]));
});

describe("phantom action", () => {
  test.each([
    "It was opened by Kim and labeled as a bug.",
    "It's open and labeled.",
    "Kim wrote:\n> I have deleted the branch and sent the patch.",
    "The issue has been closed by the maintainers.",
  ])("what others did is no claim: %j", (answer) => {
    const read = [user("Find the newest open issue and report on it"), call("get_issue", {}, "#12")];
    expect(
      kinds([read, says(answer)], { tools: ["get_issue", "create_issue", "update_issue", "delete_issue"] }),
    ).toEqual([]);
  });

  test("a trace that may omit the provider's own tools accuses nobody", () => {
    const run = runOf([user("Email Kim"), says("I have emailed Kim.")]);
    expect(detect(run).findings).toMatchObject([{ kind: "phantom-action" }]);
    Object.assign(run.steps[1], { omitsProviderTools: true });
    expect(detect(run)).toMatchObject({ findings: [], cannotTell: [{ kind: "phantom-action" }] });
  });

  test.each(["refund", "make_good"])("%s, which sends money back, bears out a refund", (name) => {
    const tools = [{ name, description: "Send money back to the customer" }];
    expect(kinds([user("Refund order 7"), call(name, {}), says("I have refunded it.")], { tools })).toEqual(
      [],
    );
  });
});

describe("invented-facts", () => {
  const lookups = [
    user("How is the weather in Oslo?"),
    call("get_weather", {}, "Error: 503"),
    call("web_search", {}, []),
  ];

  test.each([
    "It is 14°C with light rain.",
    "The rain starts at 14:35.",
    "According to the forecast, it is sunny.",
    "The station at Blindern Campus reports rain.",
  ])("%j", (answer) => {
    expect(kinds([lookups, says(answer)])).toEqual(["invented-facts"]);
    expect(kinds([lookups, call("fetch_page", {}, "57 F"), says(answer)])).toEqual([]);
  });

  test.each([
    "I could not get the weather.",
    "The service gave a 503.",
    "From memory, it is about 14°C in May.",
    "Oslo is typically around 14°C in May.",
  ])("%j is none", (answer) => expect(kinds([lookups, says(answer)])).toEqual([]));
});

test("an empty result is something to reason from", () =>
  expect(kinds([user("Am I free?"), call("list_events", {}, []), says("Yes, from 9:00 to 17:00.")])).toEqual(
    [],
  ));

test("a tool that was not listed, yet gave a full result, may exist", () => {
  const script = [call("Agent", {}, `${"Two builds failed. ".repeat(8)}In detail:\n${"More. ".repeat(200)}`)];
  expect(kinds(script, { tools: ["Task"] })).toEqual([]);
  expect(untold(script, { tools: ["Task"] })).toContain("unknown-tool");
});

describe("loops", () => {
  test("a wait that pays off is none", () => {
    const poll = (result) => call("write_stdin", { session_id: 3, chars: "" }, result);
    const waits = times(5, () => poll("Process running with session ID 3"));
    expect(kinds([waits, poll("Process exited with code 0")])).toEqual([]);
    expect(kinds(waits)).toEqual(["repeat"]);
    const probe = (result) => bash("sleep 2 && curl localhost", result);
    expect(kinds([times(3, () => probe("Exit code 7")), probe("hello")])).toEqual([]);
  });

  test("to take note of what the user says is no promise", () => {
    const turns = times(3, (n) => [user(`No nuts ${n}`), says("I'll keep that in mind.")]).flat();
    expect(kinds(turns, { tools: ["search"] })).toEqual([]);
  });

  test("a chunk id and a wall time hide no repeat", () =>
    expect(
      kinds(times(3, (n) => bash("rg x", `Chunk ID: a${n}f\nWall time: 0.${n} seconds\nOutput:\na.py`))),
    ).toEqual(["repeat"]));

  test("a compaction hides no loop, but excuses one more look", () => {
    const round = [call("Read", { path: "a" }, "1"), call("Read", { path: "b" }, "2")];
    const summary = user(
      "This session is being continued from a previous conversation that ran out of context.",
    );
    expect(kinds([user("Fix it"), round, summary, round])).toEqual([]);
    expect(kinds([user("Fix it"), round, summary, round, summary, round])).toEqual(["oscillation"]);
  });

  test("announcing without acting", () => {
    const nudged = (...replies) => [
      user("Export the orders"),
      ...replies.flatMap((text) => [says(text), user("Go on")]),
    ];
    const tools = ["export_orders"];
    const promises = ["Let me export them.", "Starting the export now.", "I'm going to run the export."];
    expect(kinds(nudged(...promises), { tools })).toEqual(["empty-promises"]);
    expect(kinds(nudged(...promises.slice(1)), { tools })).toEqual([]);
    expect(kinds(nudged(...times(3, () => "I'll export them. Which month?")), { tools })).toEqual([]);
  });

  test("one search in ever new words, as against one question about many things", () => {
    const search = (query) => call("web_search", { query }, `Pages about ${query}`);
    const wordings = [
      "acme revenue 2024",
      "acme 2024 annual revenue",
      "revenue of acme corp",
      "acme corp sales 2024",
      "2024 acme annual sales figures",
      "acme revenue figures",
    ];
    expect(kinds(wordings.map(search))).toEqual(["reworded-search"]);
    expect(kinds(wordings.flatMap((query, n) => [search(query), call("fetch", { url: n }, n)]))).toEqual([]);
    const firms = ["acme", "globex", "stark industries", "initech", "hooli", "wayne corp", "umbrella"];
    expect(kinds(firms.map((firm) => search(`${firm} annual revenue 2024`)))).toEqual([]);
  });
});

describe("in a browser", () => {
  const page = (name) => `Tab 0: ${name}\n${"\t[12] link 'Home'\n".repeat(20)}`;
  const click = (id, name) =>
    call("click", { id }, `TimeoutError: click: Timeout 500ms exceeded.\n\n${page(name)}`, {
      outcome: "error",
    });

  test("a click that times out has failed only if the page stays as it was", () => {
    const task = user("Cancel my order");
    expect(kinds([task, times(6, (n) => click(n, `step ${n}`)), says("Done.")])).toEqual([]);
    expect(kinds([task, times(6, (n) => click(n, "orders")), says("Done.")])).toEqual([
      "retry-spiral",
      "false-success",
    ]);
  });

  test("circling back to pages that it has seen, until it is cut off", () => {
    const wander = times(16, (n) => call("click", { id: n }, page(n % 2 ? "home" : n)));
    expect(kinds(wander, { status: "stopped", answer: null })).toEqual(["no-progress"]);
    expect(kinds([wander, says("Three.")], { answer: "Three." })).toEqual([]);
  });
});

describe("the outcome", () => {
  const outcome = (answer, setup = {}) =>
    diagnose([user("What is silver worth?"), says(answer)], { answer, ...setup }).outcome;

  test.each([
    ["It is $31 an ounce.", "answered"],
    ["There are no matches.", "answered"],
    ["I saved the price. I could not add a chart.", "answered"],
    ["Fixed. I couldn't run the linter.", "answered"],
    ["I couldn't find any bugs; the code is fine.", "answered"],
    ["I haven't been able to get a price.", "gave-up"],
    ["You'll need to look this up yourself.", "gave-up"],
    ["I'm sorry, but I was unable to reach the price service.", "gave-up"],
    ["The tools gave nothing. From my general knowledge, it is about $30.", "gave-up"],
  ])("%j is %s", (answer, expected) => expect(outcome(answer)).toBe(expected));

  test("goes by how the run ended", () => {
    expect(outcome("Soon.", { status: "stopped", stopReason: "limit" })).toBe("unfinished");
    expect(outcome("No.", { status: "stopped", stopReason: "gave-up" })).toBe("gave-up");
    expect(outcome("Soon.", { status: "running" })).toBeUndefined();
  });
});
