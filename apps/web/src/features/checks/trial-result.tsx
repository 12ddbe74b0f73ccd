import type { Trial } from "@spanreel/replay/checks/check";
import { plural } from "@spanreel/trace";
import type { ReactNode } from "react";
import { Link } from "../../ui/link.tsx";

export function TrialResult({ trial }: { trial: Trial }): ReactNode {
  const { runs, fail, pass, skipped, unjudged, lacking, examples } = trial;
  const others = [
    pass > 0 && `${pass} passed.`,
    skipped > 0 && `It does not apply to ${skipped}.`,
    unjudged > 0 && `The judge was not asked about ${unjudged}.`,
    lacking && `For ${trial["cannot-tell"]} it could not tell: ${lacking}`,
  ];
  return (
    <section aria-label="Trial" className="overflow-hidden rounded-md border">
      <p role="status" className="bg-sunken px-3 py-2 wrap-anywhere">
        <strong className="font-medium">
          {runs > 0
            ? `It would flag ${fail} of the latest ${plural(runs, "run")}.`
            : "There is no run to try it on yet."}
        </strong>{" "}
        {others.filter(Boolean).join(" ")}
      </p>
      <ul>
        {examples.map(({ traceId, task, message }) => (
          <li key={traceId} className="border-t px-3 py-1.5 wrap-anywhere">
            {/* In another tab, so that the draft stays. */}
            <Link href={`/traces/${traceId}`} target="_blank" className="link">
              {task ?? traceId}
            </Link>
            <p className="text-muted">{message}</p>
          </li>
        ))}
      </ul>
    </section>
  );
}
