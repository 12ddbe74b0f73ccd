import { expect, test } from "vitest";
import { isFailure } from "./failure.ts";

const fails = (name, result) => isFailure({ name, arguments: {}, outcome: "ok", result });

test.each([
  "Error: no space",
  "ValueError: bad",
  '{"ok": false}',
  "{'error': 'forbidden'}",
  '{"status": "failed", "reason": "no such image", "code": 7}',
  "Ticket not found.",
  "[Errno 13] Permission denied: 's.md'",
  "503 Service Unavailable",
  "Refund declined by the payment processor",
  "❌ Could not deliver: mailbox full",
  'duplicate key value violates unique constraint "pk"',
  "An error occurred while running the tool. Please try again.",
  "Tool execution failed:\nTraceback (most recent call last):\nKeyError: 'a'",
  "! [rejected] main -> main\nerror: failed to push some refs",
  "npm ERR! code E404\nnpm ERR! 404 Not Found",
  "Imported 40 rows, 3 failed",
  '{"content": [{"type": "text", "text": "Error: quota"}]}',
  '{"content": [{"type": "text", "text": "Quota"}], "isError": true}',
  '{"result": {"error": "quota"}}',
  '{"code": 403, "message": "No"}',
  '{"detail": "Not authenticated"}',
  "Command exited with code 1",
  "false",
])("%j is a failure", (result) => expect(fails("create_job", result)).toBe(true));

test.each([
  "No tickets found.",
  '{"error": null, "rows": []}',
  '{"ok": true, "error": "None"}',
  "12 passed, 0 failed",
  "0 failed, 12 passed",
  "Command exited with code 0",
  "Imported 40 rows, none failed",
  "Created ticket #4: Login failed for admin",
  "ERROR 10:01 timeout\nINFO 10:02 up",
  "[ERROR] timeout\n[INFO] up",
])("%j is none", (result) => expect(fails("create_job", result)).toBe(false));

test.each(['{"status": "failed"}', "false", "Compiling\nerror: expected a type"])(
  "%j from a read is what it looked up",
  (result) => expect(fails("get_job", result)).toBe(false),
);

test("a long result that mentions an error is no failure for opening like a receipt", () => {
  expect(fails("add_note", `Saved a note that the last import failed ${"and more of it ".repeat(20)}`)).toBe(
    false,
  );
});
