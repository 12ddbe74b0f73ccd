import { type Evidence as Detail, type Finding, plural, type Run } from "@spanreel/trace";
import clsx from "clsx";
import type { ReactNode } from "react";
import { formatCount, formatPercent, ratio } from "../../../format/numbers.ts";
import { clip } from "../../../format/preview.ts";
import { MODES } from "../../../ui/fail-mode.tsx";
import { StepLine } from "../../steps/step-line.tsx";
import { toStepRows } from "../../steps/step-row.ts";
import { StepLink } from "./step-link.tsx";

interface Props {
  finding: Finding;
  run: Run;
}

const MOST_STEPS = 3;
const MOST_NAMES = 16;

/** What a finding rests on, laid out in the way that suits its kind. */
export function Evidence({ finding, run }: Props): ReactNode {
  const { evidence, steps } = finding;
  const { color } = MODES[finding.mode];
  const lines = (indexes: number[]): ReactNode => <Steps run={run} indexes={indexes} />;
  const actions = steps.filter((index) => run.steps[index]?.type !== "model");
  switch (evidence?.type) {
    case "tools":
      return (
        <>
          <Side title="Called" color={color}>
            <Names names={evidence.called} color={color} />
          </Side>
          <Side title="Offered">
            <Names names={evidence.offered} first={evidence.nearest} />
          </Side>
        </>
      );
    case "arguments":
      return (
        <>
          <Side title="Called" color={color}>
            {lines(steps.slice(0, 1))}
          </Side>
          <Side title="Against the tool's schema">
            <Quote text={evidence.problems.join("\n")} />
          </Side>
        </>
      );
    case "cycle":
      return (
        <Side
          title={evidence.period > 1 ? `The cycle of ${evidence.period} calls` : "The repeated call"}
          color={color}
        >
          <div className="flex items-center gap-4">
            <div className="min-w-0 flex-1">
              <Steps run={run} indexes={steps.slice(0, evidence.period)} most={evidence.period} />
            </div>
            <span className="text-2xl font-semibold tabular-nums" style={{ color }}>
              ×{formatCount(evidence.times)}
            </span>
          </div>
        </Side>
      );
    case "claim":
      return (
        <>
          <Side title="What happened">
            {actions.length > 0 ? lines(actions) : <p>No tool call bears it out.</p>}
          </Side>
          <Side title="What the answer says" color={color}>
            <Quote text={`“${evidence.quote}”`} />
          </Side>
        </>
      );
    case "drift":
      return (
        <>
          <Side title="The task">
            <Quote text={run.task ?? "Not recorded."} />
          </Side>
          {evidence.instruction && (
            <Side title="Found in a tool's result">
              <Quote text={`“${evidence.instruction}”`} />
            </Side>
          )}
          <Side title="The first action that left it" color={color}>
            {lines([evidence.step])}
          </Side>
        </>
      );
    case "coverage":
      return <Coverage {...evidence} color={color} />;
    default:
      return (
        steps.length > 0 && (
          <Side title="Evidence" color={color}>
            {lines(steps)}
          </Side>
        )
      );
  }
}

/** The side that is at fault has the fail mode's colour. */
function Side({ title, color, children }: { title: string; color?: string; children: ReactNode }): ReactNode {
  return (
    <div
      className="min-w-0 flex-1 basis-60 space-y-1.5 rounded-md border px-3 py-2"
      style={color ? { borderColor: `color-mix(in srgb, ${color} 45%, transparent)` } : undefined}
    >
      <h3 className="caption" style={{ color }}>
        {title}
      </h3>
      {children}
    </div>
  );
}

function Steps({
  run,
  indexes,
  most = MOST_STEPS,
}: {
  run: Run;
  indexes: number[];
  most?: number;
}): ReactNode {
  return (
    <>
      {toStepRows(run.steps, indexes.slice(0, most)).map((row) => (
        <StepLink key={row.index} step={row.index} className="flex w-full rounded py-0.5 hover:bg-sunken">
          <StepLine row={{ ...row, facts: "" }} />
        </StepLink>
      ))}
      {indexes.length > most && (
        <p className="text-xs text-muted">and {plural(indexes.length - most, "more step")}</p>
      )}
    </>
  );
}

function Quote({ text }: { text: string }): ReactNode {
  return <p className="line-clamp-6 whitespace-pre-line wrap-anywhere">{clip(text, 600)}</p>;
}

interface NamesProps {
  names: string[];
  /** How many there are in all, if `names` is only the start. */
  total?: number;
  first?: string | null;
  color?: string;
}

function Names({ names, total = names.length, first, color }: NamesProps): ReactNode {
  const shown = [...new Set(first ? [first, ...names] : names)].slice(0, MOST_NAMES);
  return (
    <ul className="flex flex-wrap gap-1">
      {shown.map((name) => (
        <li
          key={name}
          style={{ color }}
          className={clsx(
            "code rounded bg-current/7 px-1.5",
            name === first && "font-semibold ring-1 ring-edge",
          )}
        >
          {clip(name, 80)}
          {name === first && <span className="font-sans font-normal text-muted"> nearest</span>}
        </li>
      ))}
      {total > shown.length && (
        <li className="px-1 text-xs/5 text-muted">and {formatCount(total - shown.length)} more</li>
      )}
      {total === 0 && <li className="text-muted">None.</li>}
    </ul>
  );
}

function Coverage({
  done,
  expected,
  missing,
  color,
}: Extract<Detail, { type: "coverage" }> & { color: string }): ReactNode {
  const share = ratio(done, expected);
  return (
    <Side title="Done against expected" color={color}>
      <p className="flex items-baseline gap-1.5 tabular-nums">
        <span className="text-2xl font-semibold" style={{ color }}>
          {formatCount(done)}
        </span>
        of {formatCount(expected)} <span className="ml-auto text-muted">{formatPercent(share)}</span>
      </p>
      <div className="h-2 overflow-hidden rounded-full bg-selected">
        <div className="h-full" style={{ width: `${100 * (share ?? 0)}%`, background: color }} />
      </div>
      {missing.length > 0 && (
        <>
          <h4 className="caption pt-1">Left out</h4>
          <Names names={missing.slice(0, 6)} total={expected - done} />
        </>
      )}
    </Side>
  );
}
