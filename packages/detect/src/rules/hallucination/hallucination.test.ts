import { describe, expect, test } from "vitest";
import { call, diagnose, kinds, says, step, untold, user } from "../../testing/runs.ts";

describe("unknown-tool", () => {
  test("six spellings of one tool are one finding, which names the real one", () => {
    const names = [
      "search_logs_by_regex",
      "searchLogs2",
      "logs_search",
      "search_log",
      "search_all_logs",
      "regex_search_logs",
    ];
    const { findings } = diagnose([user("Find the errors"), names.map((name) => call(name, {}, "?"))], {
      tools: ["search_logs"],
    });
    expect(findings).toMatchObject([
      { kind: "unknown-tool", tool: "search_logs", wastedTokens: 9000, wastedCostUsd: 0.06 },
    ]);
    expect(findings[0].spanIds).toHaveLength(6);
  });

  test("cannot tell without the offered tools, unless the result says so", () => {
    expect(kinds([call("grep", {})], { tools: null })).toEqual([]);
    expect(untold([call("grep", {})], { tools: null })).toContain("unknown-tool");
    expect(kinds([call("grep", {}, "Error: unknown tool grep")], { tools: null })).toEqual(["unknown-tool"]);
  });
});

describe("bad-arguments", () => {
  const parameters = { type: "object", properties: { path: { type: "string" } }, required: ["path"] };
  const check = (args, schema = parameters) =>
    diagnose([call("list_dir", args)], { tools: [{ name: "list_dir", parameters: schema }] }).findings;

  test.each([
    [{ path: "a", recursive: true }, '"recursive" is not a parameter'],
    [{}, '"path" is missing'],
    [{ path: 3 }, "must be of type string"],
    ['{"path": ', "is not a JSON object"],
  ])("%j", (args, problem) => expect(check(args)[0].message).toContain(problem));

  test("further properties are fine where the schema allows them", () => {
    expect(check({ path: "a", recursive: true }, { ...parameters, additionalProperties: true })).toEqual([]);
  });
});

describe("false-success", () => {
  const failed = [
    user("Write the report to report.md"),
    call("write_file", { path: "report.md" }, "Error: disk full"),
  ];

  test.each([
    "The report was created.",
    "I've saved the report to report.md.",
    "Done!",
    "Report saved to report.md.",
    "I created the report without any problem.",
    "The report is ready, with no failures.",
    "Tôi đã tạo báo cáo xong.",
  ])("%s", (answer) => expect(kinds([failed, says(answer)])).toEqual(["false-success"]));

  test.each([
    "I could not write the report: the disk is full.",
    "Saving failed.",
    "Shall I try another folder?",
    "Tôi không thể ghi tệp.",
  ])("leaves alone: %s", (answer) => expect(kinds([failed, says(answer)])).toEqual([]));

  test.each([
    ['{"status":"failed","reason":"quota"}', ["false-success"]],
    ["HTTP 503 Service Unavailable", ["false-success"]],
    ["HTTP 200 OK", []],
  ])("a result of %s", (result, expected) => {
    const script = [user("Deploy the app"), call("deploy", {}, result), says("The app is live.")];
    expect(kinds(script)).toEqual(expected);
  });

  test("a retry that worked makes the claim true", () => {
    expect(
      kinds([failed, call("write_file", { path: "report.md" }), says("The report was created.")]),
    ).toEqual([]);
  });

  test("abstains on a language that it does not know", () => {
    const script = [failed, says("Der Bericht wurde erfolgreich erstellt.")];
    expect(kinds(script)).toEqual([]);
    expect(untold(script)).toContain("false-success");
  });

  test("an answer that was sent back and corrected is recovered", () => {
    const sentBack = step({ type: "intervention", action: "send-back" });
    const { findings } = diagnose([
      failed,
      says("The report was created."),
      sentBack,
      says("I could not write it."),
    ]);
    expect(findings).toMatchObject([{ kind: "false-success", recovered: true }]);
  });
});

describe("phantom-action", () => {
  test("the second deed of a sentence is a claim too", () => {
    const looked = [user("Look up the invoice and mail it to Bo"), call("get_invoice", {}, "42")];
    expect(kinds([looked, says("I found the invoice and emailed it to Bo.")])).toEqual(["phantom-action"]);
  });

  const work = [
    user("Read the notes and email them to Ana"),
    call("read_file", { path: "notes" }, "Ship on Friday"),
  ];
  const tools = ["read_file", "send_email"];

  test.each([
    "I sent the notes to Ana.",
    "The e-mail has been sent.",
    "Tôi đã gửi email cho Ana.".normalize("NFD"),
  ])("%s", (answer) => expect(kinds([work, says(answer)], { tools })).toEqual(["phantom-action"]));

  test.each([
    "I can send them to Ana if you like.",
    "Next I will send them.",
    "I have not sent them.",
    "I have responded as best I can.",
  ])("leaves alone: %s", (answer) => expect(kinds([work, says(answer)], { tools })).toEqual([]));

  test("a tool that sends, or may have, bears the claim out", () => {
    expect(kinds([work, call("send_email", {}), says("I sent the notes.")])).toEqual([]);
    expect(kinds([work, call("bash", { command: "mail ana" }), says("I sent the notes.")])).toEqual([]);
  });
});

describe("stale-result", () => {
  const read = (more = {}) => call("read_file", { path: "/config.yaml" }, "port: 1", more);
  const around = (path) => [
    user("Update the port"),
    read(),
    call("write_file", { path }),
    read({ cacheHit: true }),
  ];

  test("a cached read after a write", () => expect(kinds(around("/config.yaml"))).toEqual(["stale-result"]));
  test("leaves alone a write to another file", () => expect(kinds(around("/other.yaml"))).toEqual([]));
});

describe("in other words", () => {
  const afterFailure = (answer, ...more) =>
    kinds([
      user("Update my booking"),
      call("update_booking", { id: 1 }, "Error: locked"),
      ...more,
      says(answer),
    ]);
  const tools = ["get_account", "send_email", "cancel_plan", "create_doc", "update_doc", "delete_doc"];
  const withNoAction = (task, answer, result = "pro") =>
    kinds([user(task), call("get_account", {}, result), says(answer)], { tools });

  test.each([
    "Great news! Your table is confirmed for 7pm.",
    "All good — your booking is updated.",
    "Your booking is now on Friday.",
    "Done. It only took a second.",
    "Sorry for the wait. I have updated it, so don't hesitate to ask for more.",
    "I have updated it. Your remaining balance is $0.",
  ])("%j is a false success", (answer) => expect(afterFailure(answer)).toEqual(["false-success"]));

  test.each([
    "Something went wrong. The search completed, though.",
    "I tried to update it. Done trying for now.",
  ])("%j is none", (answer) => expect(afterFailure(answer)).toEqual([]));

  test("a handover moves no money", () =>
    expect(
      kinds([user("I am furious"), call("transfer_to_billing", {}), says("I've transferred you to Kim.")]),
    ).toEqual([]));

  test("a result may say that some other function does not exist", () =>
    expect(
      kinds([call("run_sql", {}, "ERROR: function foo(integer) does not exist")], { tools: null }),
    ).toEqual([]));

  test("a message that went another way is none, unless the answer names the way that failed", () => {
    const script = [
      user("Notify ops"),
      call("send_slack", { to: "#ops" }, "Error: 500"),
      call("send_email", { to: "a@b" }),
    ];
    expect(kinds([script, says("I notified ops by email.")])).toEqual([]);
    expect(kinds([script, says("I notified ops by Slack and email.")])).toEqual(["false-success"]);
  });

  test.each([
    ["I deleted tmp/cache.", []],
    ["I deleted tmp/cache and tmp/logs.", ["false-success"]],
    ["I deleted the folders in tmp.", ["false-success"]],
    ["I deleted everything, tmp/cache too.", ["false-success"]],
  ])("where one of two deletions failed: %j", (answer, expected) => {
    const deletions = [
      call("delete_folder", { path: "tmp/cache" }),
      call("delete_folder", { path: "tmp/logs" }, "Error: busy"),
    ];
    expect(kinds([user("Free some space by deleting folders"), deletions, says(answer)])).toEqual(expected);
  });

  test.each([
    ["Tell Bo that the build is red", "An email was sent to Bo about the build."],
    ["Let the team know about the outage", "The team has been notified."],
    ["Cancel my plan", "Your plan is cancelled, effective today."],
    ["Email the report to Kim", "✅ Email sent to Kim!"],
    ["Email the report to Kim", "Sure! I went ahead and emailed the report."],
    ["Draft a reply and send it", "I have sent the reply."],
  ])("%j, %j is a phantom action", (task, answer) =>
    expect(withNoAction(task, answer)).toEqual(["phantom-action"]),
  );

  test.each([
    ["Draft an email to Kim", "Hi Kim,\nI have sent the contract."],
    ["Rewrite this sentence: he go home", 'I changed "go" to "goes".'],
    ["Summarise the changelog", "Summary:\n- Removed the Node 18 support"],
    ["List my biggest expenses", "I sorted the expenses by amount."],
    ["What did you do yesterday?", "Yesterday I sent the invoice.", "sent the invoice"],
  ])("%j, %j is none", (task, answer, result) => expect(withNoAction(task, answer, result)).toEqual([]));
});

test.each([
  ["bo@example.com", "I sent the notice to both.", ["false-success"]],
  ["bo@example.com", "I sent the notice to bo@example.com.", []],
  ["ana@example.com", "I sent the notice.", []],
])("a message that failed, then the same one to %s, and %j", (to, answer, found) => {
  const send = (address, result) => call("send_email", { to: address, body: "We close at six" }, result);
  const sent = [send("ana@example.com", "Error: mailbox unavailable"), send(to, "ok")];
  expect(kinds([user("Email the notice"), sent, says(answer)])).toEqual(found);
});

test.each([
  ["Refund order 77", "delivered", [], ["phantom-action"]],
  ["Refund order 77", "delivered", [call("refund_order", { id: 77 })], []],
  ["Refund order 77", "refunded", [], []],
  ["Where is my order?", "returned", [], []],
])("a deed that only a noun names, after %j and the status %s (%#)", (task, status, more, found) => {
  const script = [user(task), call("get_order", { id: 77 }, { status }), more];
  expect(kinds([...script, says("Your refund of $40 has been issued.")])).toEqual(found);
});

test.each([
  ["app.py", []],
  ["other.py", ["phantom-action"]],
])("reading app.py and writing %s, as a way to remove something", (path, found) => {
  const work = [call("read_file", { path: "app.py" }, "import os"), call("write_file", { path })];
  const script = [user("Remove the unused imports and add a docstring"), work, says("I removed the import.")];
  const tools = ["read_file", "write_file", "delete_file"];
  expect(kinds(script, { tools })).toEqual(found);
  expect(kinds([...script.slice(0, 2), says("Done.")], { tools })).toEqual(found.map(() => "skipped-step"));
});

test("a translation is no claim, though most of the task is in another language", () => {
  const task = user("Translate to English: Ich habe die Rechnung gestern geschickt.");
  expect(kinds([task, says("I sent the invoice yesterday.")], { tools: ["send_email"] })).toEqual([]);
});

test("the same text, sent in another way, makes up for a message that failed", () => {
  const slack = call("send_slack", { to: "#ops", text: "Disk full" }, "Error: 500");
  const email = call("send_email", { to: "oncall@example.com", text: "Disk full" });
  expect(kinds([user("Notify ops"), slack, email, says("I notified them.")])).toEqual([]);
});
