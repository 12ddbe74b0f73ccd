import { caveatsOf } from "@spanreel/replay/reports/caveats";
import { type CaseResult, tellingTrial } from "@spanreel/replay/result";
import { Fragment, type ReactNode } from "react";
import { formatPercent } from "../../format/numbers.ts";
import { Link } from "../../ui/link.tsx";
import { type Side, SideBySide } from "./side-by-side.tsx";
import { VerdictBadge } from "./verdict.tsx";
import { WordDiff } from "./word-diff.tsx";

export function sideOf(label: string, result: CaseResult): Side {
  const trial = tellingTrial(result.trials);
  const trace = trial?.traceId && result.mode !== "traces" && (
    <Link href={`/traces/${trial.traceId}`} className="link font-normal">
      Open the trace
    </Link>
  );
  return {
    title: (
      <>
        {label} <VerdictBadge verdict={result.verdict} /> {trace}
      </>
    ),
    steps: trial?.steps ?? [],
  };
}

export function Problems({ result: { trials, passRate, verdict } }: { result: CaseResult }): ReactNode {
  const { problems = [], difference = null } = tellingTrial(trials) ?? {};
  return (
    <div className="space-y-1 wrap-anywhere empty:hidden">
      {trials.length > 1 && (
        <p>
          It passed {formatPercent(passRate.value)} of {trials.length} trials ({formatPercent(passRate.low)}{" "}
          to {formatPercent(passRate.high)}).
        </p>
      )}
      {[...new Map(problems.map(({ message, diff }) => [message, diff]))].map(([message, diff]) => (
        <Fragment key={message}>
          <p className="whitespace-pre-wrap first-of-type:font-medium">{message}</p>
          {diff && <WordDiff changes={diff} />}
        </Fragment>
      ))}
      {difference && verdict !== "passed" && (
        <dl className="code grid grid-cols-[auto_1fr] gap-x-3 rounded-md bg-sunken px-3 py-2">
          <dt className="whitespace-nowrap text-muted">recorded</dt>
          <dd>{difference.recorded ?? "(the run had ended)"}</dd>
          <dt className="whitespace-nowrap text-muted">replayed</dt>
          <dd>{difference.replayed ?? "(the run had ended)"}</dd>
        </dl>
      )}
    </div>
  );
}

export function CaseView({ result }: { result: CaseResult }): ReactNode {
  return (
    <div className="min-w-0 space-y-2">
      <h2 className="text-base font-semibold wrap-anywhere">{result.case}</h2>
      <Problems result={result} />
      {result.userCode &&
        caveatsOf([result]).map((caveat) => (
          <p key={caveat} className="text-muted wrap-anywhere">
            {caveat}
          </p>
        ))}
      <SideBySide
        key={result.case}
        left={{ title: "Recorded", steps: result.recorded }}
        right={sideOf("Replayed", result)}
      />
    </div>
  );
}
