import { caveatsOf } from "@spanreel/replay/reports/caveats";
import { type CaseResult, type Trial, tellingTrial } from "@spanreel/replay/result";
import { Fragment, type ReactNode } from "react";
import { formatPercent } from "../../format/numbers.ts";
import { Link } from "../../ui/link.tsx";
import { Prose } from "../../ui/prose.tsx";
import { type Side, SideBySide } from "./side-by-side.tsx";
import { VerdictBadge } from "./verdict.tsx";
import { WordDiff } from "./word-diff.tsx";

export function sideOf(label: string, result: CaseResult, trial: Trial | undefined): Side {
  const trace = trial?.traceId && result.mode !== "traces" && (
    <Link href={`/traces/${trial.traceId}`} className="link font-normal">
      Open the trace
    </Link>
  );
  return {
    title: (
      <>
        {label} <VerdictBadge verdict={trial?.verdict ?? result.verdict} /> {trace}
      </>
    ),
    steps: trial?.steps ?? [],
  };
}

export function Problems({
  result: { trials, passRate, mode },
  trial,
}: {
  result: CaseResult;
  trial: Trial | undefined;
}): ReactNode {
  const { problems = [], difference = null, verdict } = trial ?? {};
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
          <p className="whitespace-pre-wrap first-of-type:font-medium">
            <Prose>{message}</Prose>
          </p>
          {diff && <WordDiff changes={diff} />}
        </Fragment>
      ))}
      {difference && verdict !== "passed" && (mode === "recorded" || mode === "stepwise") && (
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
  const { trials, mode } = result;
  const trial = tellingTrial(trials);
  const passed = trial?.verdict === "passed" ? undefined : trials.find(({ verdict }) => verdict === "passed");
  const nameOf = (one: Trial | undefined): string =>
    one && trials.length > 1 ? `Trial ${trials.indexOf(one) + 1}` : "Replayed";
  // These verdicts rest on the first difference, so the page marks the step that they name.
  const isExact = (mode === "recorded" || mode === "stepwise") && !passed && trial?.verdict !== "error";
  return (
    <div className="min-w-0 space-y-2">
      <h2 className="text-base font-semibold wrap-anywhere">{result.case}</h2>
      <Problems result={result} trial={trial} />
      {result.userCode &&
        caveatsOf([result]).map((caveat) => (
          <p key={caveat} className="text-muted wrap-anywhere">
            {caveat}
          </p>
        ))}
      <SideBySide
        key={result.case}
        left={passed ? sideOf(nameOf(passed), result, passed) : { title: "Recorded", steps: result.recorded }}
        right={sideOf(nameOf(trial), result, trial)}
        parting={isExact ? (trial?.difference ? trial.difference.step - 1 : null) : undefined}
      />
    </div>
  );
}
