import { expect, test } from "vitest";
import { doingOf, effectOf } from "./effect.ts";

const namesIn = (text) => text.trim().split(/\s+/);
const effectsOf = (names) => Object.fromEntries(names.map((name) => [name, effectOf({ name })]));
const all = (names, effect) => Object.fromEntries(names.map((name) => [name, effect]));

test.each([
  [
    "read",
    `mail.search_messages list_keys get_order getRefundStatus order_status order_history web_search file_read
    jira_search_issues check_availability get_last_commit read_email lookup_payment think TodoWrite final_answer Grep
    get_issue list_payouts query_orders calculate get_transfer_details`,
  ],
  [
    "write",
    `issue_refund process_refund payout apply_discount transfer_to_account open_ticket open_pull_request make_payment
    schedule_meeting mark_as_read get_or_create_user find_and_replace search_replace check_in checkout toggle_status
    flush_stats upsert_record slack_post_message send_money_to_user assign_to_user execute_trade confirm_booking
    resolve_ticket list_append refresh_view add_todo redeem_points`,
  ],
  ["destructive", "mcp__files__deleteFolder cancel_order read_and_delete delete_todo clear_history"],
  [
    null,
    `frobnicate finding_update frob_status post_review export_history verify_email load_data query query_database open_door
    transfer_to_billing save_memory submit_answer bash finish_order`,
  ],
])("going by the name, these are %s", (effect, names) =>
  expect(effectsOf(namesIn(names))).toEqual(all(namesIn(names), effect)),
);

test.each([
  ["frobnicate", "Removes a widget.", "destructive"],
  ["frobnicate", "Send money back to the customer", "write"],
  ["frobnicate", "Opens a support ticket.", "write"],
  ["frobnicate", "Issues a refund for an order.", "write"],
  ["frobnicate", "Applies a label.", "write"],
  ["frobnicate", "Looks up the order and ships it.", "write"],
  ["frobnicate", "Gives the customer a discount.", null],
  ["frobnicate", "Returns an item to the warehouse.", null],
  ["frobnicate", "Returns the forecast for a city.", "read"],
  ["frobnicate", "Order details, by id.", "read"],
  ["frob_status", "Gets the state of a frob.", "read"],
  ["post_review", "Posts a review.", "write"],
  ["check_order", "Checks the order, then marks it as shipped.", null],
  ["exchange_rate", "Retrieves a rate.", null],
  ["get_token", "Creates a new token.", null],
  ["get_order", "Get an order and return its lines. Use it before you cancel or refund one.", "read"],
  ["search_docs", "Runs a search.", "read"],
  ["execute", "Reads data with a script.", null],
])("%s, described as %j, is %s", (name, description, effect) =>
  expect(effectOf({ name, description })).toBe(effect),
);

test.each([
  ["query_database", { query: "SELECT count(*) FROM orders" }, "read"],
  ["query_database", { query: "DELETE FROM orders WHERE id = 1" }, "destructive"],
  ["query_database", { query: "WITH gone AS (DELETE FROM a RETURNING *) SELECT * FROM gone" }, null],
  ["query_orders", { sql: "SELECT * INTO copy FROM orders" }, null],
  ["run_sql", { sql: "EXPLAIN ANALYZE DELETE FROM orders" }, null],
  ["run_sql", { sql: "SELECT refund_order(12)" }, null],
  ["search_docs", { query: "drop table syntax" }, "read"],
  ["query_shop", { query: "mutation { refund(id: 1) }" }, null],
  ["fetch", { url: "https://shop.example", method: "GET" }, "read"],
  ["fetch", { url: "https://shop.example", method: "POST" }, null],
  ["bash", { command: "sort a | uniq -c" }, "read"],
  ["bash", { command: "sed -n '1,20p' a" }, "read"],
  ["bash", { command: "sort -o a a" }, null],
  ["bash", { command: "git diff --output=a" }, null],
  ["bash", { command: "sed -n '/x/w b' a" }, null],
  ["bash", { command: "cat a > b" }, "write"],
])("%s with %j is %s", (name, args, effect) => expect(effectOf({ name }, args)).toBe(effect));

test("a rule still gets the likeliest reading of a tool that a guard may not rely on", () => {
  const names = ["frob_status", "transfer_to_billing", "transfer_to_account"];
  expect(names.map((name) => doingOf({ name }))).toEqual(["read", "note", "pay"]);
});
