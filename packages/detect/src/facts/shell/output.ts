/** How the common harnesses put it: in a tag, in a line of its own, or as a key of some JSON. */
const EXIT_CODE =
  /<(?:returncode|exit_code)>(-?\d+)<|^\[?(?:(?:the )?(?:process|command) (?:exited|finished|completed|failed) with )?(?:exit|return)?[ _]?(?:code|status):? (-?\d+)\.?\]?$|"(?:exit_?code|return_?code)": ?(-?\d+)/im;
const EDGE = 300;

/** The exit code that a shell tool reports before or after a command's output, if it does. */
export function exitCodeIn(result: string): number | null {
  const found = EXIT_CODE.exec(result.slice(0, EDGE)) ?? EXIT_CODE.exec(result.slice(-EDGE));
  const code = found && /exit|return/i.test(found[0]) ? found.slice(1).find(Boolean) : undefined;
  return code === undefined ? null : Number(code);
}

/** What a test runner says at the end of its output. */
export interface Tally {
  isRed: boolean;
  /** How many tests passed or failed, where it gives numbers. */
  ran: number | null;
}

const SUMMARY_LENGTH = 3000;
const COUNT = /\b(\d{1,7}) (?:tests? )?(passed|passing|failed|failing|failures?)\b/gi;
const LABELLED_COUNT = /\b(pass(?:ed)?|fail(?:ed|ures)?)(?:"?[:=] {0,8}|(?<=[#ℹ] \w{4}) )(\d{1,7})\b/gi;
const TOTAL = /\b(?:Ran (\d{1,7}) tests?|Tests run: (\d{1,7})|(\d{1,7}) (?:examples?|runs|tests), (?=\d))/;
const RED =
  /^ {0,4}(?:FAILED|FAIL|--- FAIL|not ok)\b|\b(?:test result: FAILED|Some tests failed)|\b[1-9]\d{0,6} errors? in \d/m;
/** Many runners count a test that threw apart from one that failed. */
const THREW =
  /(?:\d (?:passed|failures?)|(?:Failures|Assertions): \d{1,7}), (?:[1-9]\d{0,6} errors?|Errors: [1-9])/;
/** A test's own name may speak of failures. */
const PASSED_TEST = /^ {0,16}[✓✔√] (?!\d).*/gm;
const GREEN = /^(?:OK\b|ok\s{1,8}\S|PASS\b)|\ball tests passed/m;

/** Null if the text holds no test runner's summary. */
export function tallyIn(result: string): Tally | null {
  // Colours, and the line breaks of output that came inside JSON.
  const end = result
    .slice(-SUMMARY_LENGTH)
    .replace(/\p{Cc}\[[\d;]{0,20}m/gu, "")
    .replaceAll("\\n", "\n")
    .replace(PASSED_TEST, "");
  const counts = [
    ...[...end.matchAll(COUNT)].map(([, count, word = ""]) => ({ count: Number(count), word })),
    ...[...end.matchAll(LABELLED_COUNT)].map(([, word = "", count]) => ({ count: Number(count), word })),
  ];
  const lastOf = (start: string): number =>
    counts.findLast(({ word }) => word.toLowerCase().startsWith(start))?.count ?? 0;
  const total = TOTAL.exec(end)?.slice(1).find(Boolean);
  const isRed = lastOf("fail") > 0 || RED.test(end) || THREW.test(end);
  if (!isRed && counts.length === 0 && !total && !GREEN.test(end)) return null;
  return { isRed, ran: total ? Number(total) : lastOf("pass") + lastOf("fail") || null };
}
