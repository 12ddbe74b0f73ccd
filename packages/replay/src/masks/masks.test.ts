import { createRedactor } from "@spanreel/trace/redact";
import { expect, test } from "vitest";
import { Masks } from "./masks.ts";

test.each([
  ["Today is 2026-03-01.", "Today is 2026-11-30."],
  ["It is 2026-03-01T09:15:00.120Z", "It is 2027-01-02T23:00:59.004Z"],
  ["Today is Monday, March 2, 2026 at 9:15 AM", "Today is Friday, December 25, 2026 at 11:40 PM"],
  ["Date: 01/03/2026", "Date: 30/11/2026"],
  ["Today is Monday.", "Today is Friday."],
  ['{"created": 1772356500}', '{"created": 1798000000}'],
  ["Trace 6fd32d1d-a19a-4475-ab9a-7fc2bb17fe59", "Trace 0b1c2d3e-4f50-4617-8293-a4b5c6d7e8f9"],
  ["Your refund is re_8f3a2b91.", "Your refund is re_07c4d5e6."],
  ["Request id: 482913", "Request id: 905117"],
])("%j is as good as %j", (recorded, live) => {
  expect(new Masks().areAlike(recorded, live)).toBe(true);
});

test.each([
  ["Refund up to $100.", "Refund up to $200."],
  ["Refund up to 100USD.", "Refund up to 500USD."],
  ['{"total": 1772356500}', '{"total": 1798000000}'],
  ["Answer within 30 days.", "Answer within 60 days."],
  ["We are closed on Monday.", "We are closed on Friday."],
  ["Use gpt-4o.", "Use gpt-5."],
  ["Order A-1001", "Order A-1002"],
  ["It is re_8f3a2b91.", "It is 2026-03-01."],
])("%j is not %j", (recorded, live) => {
  expect(new Masks().areAlike(recorded, live)).toBe(false);
});

test("a set's own patterns are masked too, and what was masked is listed", () => {
  const masks = new Masks(["ticket-\\d+"]);
  expect(masks.compare("See ticket-7 of 2026-03-01.", "See ticket-12 of 2026-04-02.")).toBeNull();
  expect(masks.masked).toEqual([
    { kind: "date", value: "2026-03-01" },
    { kind: "volatile", value: "ticket-7" },
  ]);
});

test("a fresh id is carried both ways, and a date is not", () => {
  const masks = new Masks();
  masks.compare("qt_8f3a2b91 on 2026-03-01", "qt_07c4d5e6 on 2026-04-02");
  const recorded = { quote: "qt_8f3a2b91", day: "2026-03-01", other: "xqt_8f3a2b91" };
  const fresh = masks.toFresh(recorded);
  expect(fresh).toEqual({ ...recorded, quote: "qt_07c4d5e6" });
  expect(masks.toRecorded(fresh)).toEqual(recorded);
});

test("a diff shows the changed words, and not the masked ones", () => {
  const diff = new Masks().compare("On 2026-03-01, refund up to $100.", "On 2026-04-02, refund up to $200.");
  expect(diff.filter(({ change }) => change === "added" || change === "removed")).toEqual([
    { change: "removed", text: "100" },
    { change: "added", text: "200" },
  ]);
});

test.each([
  ["Ask ann@example.com", true],
  ["Ask bo@example.com", false],
])("%j against a recording's redacted address", (live, alike) => {
  const recorded = createRedactor({ personalData: true }).text(`Ask ann@example.com, ghp_${"a1".repeat(18)}`);
  expect(new Masks().areAlike(recorded, `${live}, ghp_${"b2".repeat(18)}`)).toBe(alike);
});
