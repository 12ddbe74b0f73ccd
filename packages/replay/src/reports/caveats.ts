import { groupBy, plural } from "@spanreel/trace";
import type { CaseResult, Trial, Unchecked } from "../result.ts";
import { excerpt } from "../wording.ts";

const MAX_NAMES = 12;

/** What a reader must know before trusting the verdicts. */
export function caveatsOf(results: readonly CaseResult[]): string[] {
  const played = results.filter(({ verdict }) => verdict !== "error");
  return [...groupBy(played, ({ set }) => set)].flatMap(([set, cases]) => {
    const { toolsNotRun, masked, lacking } = uncheckedIn(cases.flatMap(({ trials }) => trials));
    const kinds = [...groupBy(masked, ({ kind }) => kind)].map(
      ([kind, values]) =>
        `${plural(values.length, kind === "volatile" ? "volatile value" : kind)} (such as ${excerpt(values[0].value, 40)})`,
    );
    return [
      cases.some(({ userCode }) => !userCode) &&
        `None of your code ran for ${set}: its set.yaml names no agent and no command.`,
      toolsNotRun.length > 0 &&
        `In ${set}, these tools were answered from the recordings, so their code did not run: ${listed(toolsNotRun)}.`,
      kinds.length > 0 &&
        `In ${set}, these values were masked, since they change on every run: ${listed(kinds)}.`,
      lacking.length > 0 &&
        `In ${set}, these were not compared, since a recording lacks them: ${listed(lacking)}.`,
    ].filter((caveat) => caveat !== false);
  });
}

/** All that some trials left unchecked, each thing once. */
export function uncheckedIn(trials: readonly Trial[]): Unchecked {
  const all = trials.flatMap(({ unchecked }) => unchecked ?? []);
  return {
    toolsNotRun: [...new Set(all.flatMap(({ toolsNotRun }) => toolsNotRun))].sort(),
    masked: [...new Map(all.flatMap(({ masked }) => masked).map((one) => [one.value, one])).values()],
    lacking: [...new Set(all.flatMap(({ lacking }) => lacking))],
  };
}

function listed(names: readonly string[]): string {
  const more = names.length > MAX_NAMES ? [`and ${names.length - MAX_NAMES} more`] : [];
  return [...names.slice(0, MAX_NAMES), ...more].join(", ");
}
