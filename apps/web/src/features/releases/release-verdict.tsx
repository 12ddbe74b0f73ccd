import { LEAST_CONVERSATIONS, type ReleaseVerdict as Verdict } from "@spanreel/replay/releases/differences";
import clsx from "clsx";
import { CircleHelp, Equal, type LucideIcon, Shuffle, TrendingDown, TrendingUp } from "lucide-react";
import type { ReactNode } from "react";
import { type Compared, formatMean, titleOf } from "./measure-text.ts";

const LOOKS: Record<Verdict, { icon: LucideIcon; color: string; say: (a: string, b: string) => string }> = {
  worse: { icon: TrendingDown, color: "text-danger", say: (a, b) => `${b} does worse than ${a}` },
  better: { icon: TrendingUp, color: "text-pass", say: (a, b) => `${b} does better than ${a}` },
  mixed: {
    icon: Shuffle,
    color: "text-ink",
    say: (a, b) => `${b} does worse than ${a} in some ways, and better in others`,
  },
  inconclusive: {
    icon: Equal,
    color: "text-ink",
    say: (a, b) => `${b} does not clearly fail more or less than ${a}`,
  },
  "too-few": { icon: CircleHelp, color: "text-ink", say: (a, b) => `too few runs to compare ${b} with ${a}` },
};

interface Props {
  verdict: Verdict;
  differences: Compared[];
  names: [string, string];
}

export function ReleaseVerdict({ verdict, differences, names }: Props): ReactNode {
  const { icon: Icon, color, say } = LOOKS[verdict];
  const sentence = say(...names);
  const clear = differences.filter(({ direction }) => direction === "higher" || direction === "lower");
  return (
    <section aria-label="Verdict" className="card space-y-1 p-3">
      <h2 className={clsx("flex items-center gap-2 text-base font-semibold wrap-anywhere", color)}>
        <Icon className="size-4.5" /> {sentence.charAt(0).toUpperCase() + sentence.slice(1)}
      </h2>
      <p className="wrap-anywhere empty:hidden">
        {clear
          .map(
            (one) =>
              `${titleOf(one)} went from ${formatMean(one, one.a.mean)} to ${formatMean(one, one.b.mean)}.`,
          )
          .join(" ")}
      </p>
      <p className="text-muted">
        {verdict === "too-few"
          ? `Each side needs ${LEAST_CONVERSATIONS} conversations, or as many runs that are in none.`
          : "These runs are not paired, so the traffic may differ as well as the release. To be sure of the cause, replay the same cases on both."}
      </p>
    </section>
  );
}
