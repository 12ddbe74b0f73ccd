// A transcript reaches the browser a page at a time, so that a long one need not be sent whole before it opens.

const PAGE_LENGTH = 200;
/** Pages overlap by a screenful, so that rows which come later do not push a step out of view. */
const OVERLAP = 25;

export function pageOf(step: number): number {
  return Math.floor(step / PAGE_LENGTH);
}

/** The indexes that a page covers, some of which may lie before or after the run. */
export function stepsOfPage(page: number): number[] {
  return range(page * PAGE_LENGTH - OVERLAP, (page + 1) * PAGE_LENGTH + OVERLAP);
}

/** `end` is left out. */
export function range(start: number, end: number): number[] {
  return Array.from({ length: end - start }, (_, at) => start + at);
}
