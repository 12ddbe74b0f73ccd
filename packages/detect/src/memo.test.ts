import { expect, test, vi } from "vitest";
import { forgetSteps, memoByObject, memoByText } from "./memo.ts";

test("each reply of a long conversation is read once, however often the detectors run", () => {
  const read = vi.fn((text) => text.length);
  const lengthOf = memoByText(read);
  const replies = Array.from({ length: 1000 }, (_, n) => `Reply ${n} \ud800`);
  for (let step = 0; step < 3; step++)
    expect(replies.map((reply) => lengthOf(reply))).toEqual(replies.map(({ length }) => length));
  expect(read.mock.calls.flat()).toEqual(replies);
});

test("what is known of a step is kept until it is forgotten", () => {
  const readingOf = memoByObject((step) => ({ ...step }));
  const step = { name: "search" };
  const first = readingOf(step);
  expect(readingOf(step)).toBe(first);
  forgetSteps();
  expect(readingOf(step)).not.toBe(first);
});
