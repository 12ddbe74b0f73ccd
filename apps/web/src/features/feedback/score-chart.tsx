"use client";

import type { ScoreSeries } from "@spanreel/store/views/scores";
import { plural } from "@spanreel/trace";
import type { ReactNode } from "react";
import { href, type Query } from "../../data/params.ts";
import { useNavigation } from "../../data/use-navigation.ts";
import { formatTime } from "../../format/time.ts";
import { Chart, Legend, type Mark, type Series } from "../../ui/chart.tsx";
import { Link } from "../../ui/link.tsx";
import { Panel } from "../../ui/panel.tsx";
import { useZone } from "../../ui/use-zone.ts";
import { marksIn } from "../releases/marks.ts";
import { isThumbs } from "./thumbs.ts";

type Tallies = ScoreSeries["tallies"];
type Point = { at: number; tallies: Tallies };
/** `when` is the filter that lists its runs. */
type Part = Series<Point> & { when: string };

/** Colour belongs to the fail modes, so categories are told apart by shade. */
const SHADES = [100, 62, 38, 20].map(
  (share) => `color-mix(in oklab, var(--color-ink) ${share}%, var(--color-surface))`,
);
const MOST_POINTS = 400;

const total = (tallies: Tallies, of: (tally: Tallies[number]) => number): number =>
  tallies.reduce((sum, tally) => sum + of(tally), 0);

/** Booleans and categories are counted, and numbers averaged. */
function partsOf({ name, tallies }: ScoreSeries): { parts: Part[]; isMean: boolean } {
  if (tallies.every(({ isShare }) => isShare)) {
    const [yes, no] = isThumbs(name) ? ["Up", "Down"] : ["True", "False"];
    const part = (label: string, color: string, wanted: boolean): Part => ({
      label,
      color,
      when: `${name}=${wanted}`,
      value: (point) =>
        Math.round(total(point.tallies, ({ runs, mean }) => runs * (wanted ? (mean ?? 0) : 1 - (mean ?? 0)))),
    });
    const low = isThumbs(name) ? "var(--color-danger)" : "var(--color-ink)";
    return { parts: [part(no, low, false), part(yes, "var(--color-bar)", true)], isMean: false };
  }
  const categories = [...new Set(tallies.flatMap(({ category }) => category ?? []))];
  if (categories.length === 0) {
    const value = (point: Point): number | null => point.tallies[0]?.mean ?? null;
    return { parts: [{ label: "Mean", color: "var(--color-ink)", when: name, value }], isMean: true };
  }
  const named = categories.slice(0, SHADES.length - 1);
  const hasOthers = tallies.some(({ category }) => !named.includes(category ?? ""));
  const parts = [...named, ...(hasOthers ? [null] : [])].map(
    (wanted, at): Part => ({
      label: wanted ?? "Others",
      color: SHADES[at] ?? "",
      when: wanted === null ? name : `${name}=${wanted}`,
      value: (point) =>
        total(point.tallies, ({ category, runs }) =>
          (wanted === null ? !named.includes(category ?? "") : category === wanted) ? runs : 0,
        ),
    }),
  );
  return { parts, isMean: false };
}

interface Props {
  score: ScoreSeries;
  bucketMs: number;
  from: number;
  to: number;
  marks: Mark[];
  /** The page's filter, for the links. */
  filter: Query;
}

export function ScoreChart({ score, bucketMs, from, to, marks, filter }: Props): ReactNode {
  const navigation = useNavigation();
  const zone = useZone();
  const { parts, isMean } = partsOf(score);
  const first = Math.floor(from / bucketMs);
  const points = Array.from(
    { length: Math.min(MOST_POINTS, Math.floor(to / bucketMs) - first + 1) },
    (_, n): Point => {
      const at = (first + n) * bucketMs;
      return { at, tallies: score.tallies.filter(({ key }) => key === at) };
    },
  );
  const runsOf = (when: string, more: Query = {}): string =>
    href("/traces", { ...filter, score: when, ...more });
  const iso = (at: number): string => new Date(at).toISOString();
  return (
    <Panel
      title={score.name}
      aside={
        <>
          {plural(score.runs, "run")}
          {parts.map((part) => (
            <Link key={part.label} href={runsOf(part.when)} className="link py-1">
              <Legend series={[part]} />
            </Link>
          ))}
        </>
      }
    >
      <Chart
        title={score.name}
        shape={isMean ? "lines" : "bars"}
        unit={isMean ? "score" : "count"}
        series={parts}
        points={points}
        marksAt={({ at }) => marksIn(marks, at, bucketMs)}
        tick={({ at }) => formatTime(at, zone, bucketMs < 86_400_000 ? "minute" : "day")}
        name={({ at }) => `From ${formatTime(at, zone, "minute")}`}
        onPick={({ at }) => navigation.push(runsOf(score.name, { from: iso(at), to: iso(at + bucketMs) }))}
      />
    </Panel>
  );
}
