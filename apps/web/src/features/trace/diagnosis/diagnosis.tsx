import { describeKind } from "@spanreel/detect/kinds";
import { findingId } from "@spanreel/store/analysis/occurrences";
import type { TraceAnnotations } from "@spanreel/store/records/annotations";
import { type Finding, isStanding, plural, type Run, type Summary } from "@spanreel/trace";
import { Lightbulb } from "lucide-react";
import type { ReactNode } from "react";
import { formatCompact, formatCost, formatCount } from "../../../format/numbers.ts";
import { MODES, ModeBadge, ShadowBadge } from "../../../ui/fail-mode.tsx";
import { ErrorMessage, Notice } from "../../../ui/notice.tsx";
import { Prose } from "../../../ui/prose.tsx";
import { ClosedSection } from "../detail/section.tsx";
import { FindingMarks } from "../review/marks.tsx";
import { Evidence } from "./evidence.tsx";
import { StepLink } from "./step-link.tsx";

interface Props {
  summary: Summary;
  run: Run;
  marks: TraceAnnotations["marks"];
  canMark: boolean;
}

const MOST_LINKS = 8;

export function Diagnosis(props: Props): ReactNode {
  const { findings, cannotTell, warnings, status, stopReason, statusMessage, unchecked } = props.summary;
  const { shadowFindings = [], outcome } = props.summary;
  const repeatsFinding = findings.some(({ message }) => message === statusMessage);
  return (
    <section aria-label="Diagnosis" className="space-y-2">
      {[...findings, ...shadowFindings].map((finding) => (
        <FindingCard
          key={`${finding.kind} ${finding.steps[0]} ${finding.tool}`}
          finding={finding}
          inShadow={shadowFindings.includes(finding)}
          {...props}
        />
      ))}
      {status === "error" && (
        <div className="card px-3 py-2">
          <ErrorMessage>{`The run failed. ${statusMessage ?? ""}`}</ErrorMessage>
        </div>
      )}
      {status === "stopped" && (
        <Notice>
          The run was stopped ({stopReason}). {!repeatsFinding && statusMessage}
        </Notice>
      )}
      {status === "ok" && outcome === "gave-up" && (
        <Notice>
          The agent gave up: its answer says that it could not do the task, or could only guess.
        </Notice>
      )}
      {status === "abandoned" && (
        <Notice>The run never ended. Its process may have died, or its last spans were not sent.</Notice>
      )}
      {warnings.map((warning) => (
        <Notice key={warning}>
          <Prose>{warning}</Prose>
        </Notice>
      ))}
      {findings.length + shadowFindings.length === 0 && (
        <p className="card px-3 py-2">
          {unchecked
            ? "This run was not checked, since its trace holds no reply of a model."
            : `No check found a fail mode${status === "running" ? " so far" : ""}.`}
        </p>
      )}
      {cannotTell.length > 0 && (
        <ClosedSection title={`${plural(cannotTell.length, "check")} could not tell`}>
          {cannotTell.map(({ kind, reason }) => (
            <p key={kind} className="pl-5 text-muted wrap-anywhere">
              <span className="font-medium text-ink">{describeKind(kind)?.title ?? kind}.</span>{" "}
              <Prose>{reason}</Prose>
            </p>
          ))}
        </ClosedSection>
      )}
    </section>
  );
}

function FindingCard({
  finding,
  inShadow,
  summary,
  run,
  marks,
  canMark,
}: Props & { finding: Finding; inShadow: boolean }): ReactNode {
  const {
    mode,
    kind,
    message,
    fix,
    confidence,
    recovered,
    steps,
    remarks = [],
    wastedTokens,
    wastedCostUsd,
  } = finding;
  const subject = findingId(summary.id, finding);
  const verdict = marks.find((mark) => mark.subject === subject)?.verdict ?? null;
  const wasted = [
    wastedTokens && `${formatCompact(wastedTokens)} tokens`,
    wastedCostUsd && formatCost(wastedCostUsd),
  ].filter(Boolean);
  return (
    <article
      className="card space-y-2 border-l-3 p-3"
      style={{ borderLeftColor: isStanding(finding) && !inShadow ? MODES[mode].color : undefined }}
    >
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1 text-xs text-muted">
        <ModeBadge mode={mode} />
        <h2 className="text-sm font-semibold text-ink">{describeKind(kind)?.title ?? kind}</h2>
        {inShadow && <ShadowBadge />}
        {recovered && <span className="badge text-pass">Recovered: the agent put it right</span>}
        <span>{confidence} confidence</span>
        {wasted.length > 0 && <span>{wasted.join(" and ")} wasted</span>}
        {canMark && <FindingMarks traceId={summary.id} subject={subject} verdict={verdict} />}
      </div>
      <p className="text-[0.9375rem]/6 font-medium wrap-anywhere">{message}</p>
      <div className="flex flex-wrap gap-2 empty:hidden">
        <Evidence finding={finding} run={run} />
      </div>
      {remarks.map((remark) => (
        <p key={remark} className="text-muted wrap-anywhere">
          <Prose>{remark}</Prose>
        </p>
      ))}
      <div className="flex flex-wrap items-start justify-between gap-x-4 gap-y-1 text-muted">
        {fix && (
          <p className="flex min-w-0 gap-1.5 wrap-anywhere">
            <Lightbulb className="mt-0.75" />
            <span>
              <Prose>{fix}</Prose>
            </span>
          </p>
        )}
        <p className="flex flex-wrap items-center gap-1 text-xs">
          {steps.length > 0 && "Steps"}
          {steps.slice(0, MOST_LINKS).map((step) => (
            <StepLink key={step} step={step} className="button h-6 min-w-6 px-1.5 text-ink">
              {step + 1}
            </StepLink>
          ))}
          {steps.length > MOST_LINKS && `and ${formatCount(steps.length - MOST_LINKS)} more`}
        </p>
      </div>
    </article>
  );
}
