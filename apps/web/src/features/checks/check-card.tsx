import { type CheckDefinition, rubricIn } from "@spanreel/replay/checks/check";
import type { StoredCheck } from "@spanreel/store/checks/checks";
import { plural } from "@spanreel/trace";
import type { ReactNode } from "react";
import { href } from "../../data/params.ts";
import { formatCount, formatPercent } from "../../format/numbers.ts";
import { ActionButton } from "../../ui/action-button.tsx";
import { ModeBadge } from "../../ui/fail-mode.tsx";
import { Link } from "../../ui/link.tsx";
import { ErrorMessage } from "../../ui/notice.tsx";

interface Props {
  check: StoredCheck<CheckDefinition>;
  findings: number;
  canEdit: boolean;
}

export function CheckCard({
  check: { name, definition, paused, judgedToday },
  findings,
  canEdit,
}: Props): ReactNode {
  const { mode, agent, yaml, expect, sample, dailyCap } = definition;
  return (
    <article aria-label={name} className="card space-y-2 p-3">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <h2 className="font-semibold wrap-anywhere">{name}</h2>
        <ModeBadge mode={mode} />
        <span className="text-muted wrap-anywhere">{agent ?? "Every agent"}</span>
        <Link href={href("/traces", { kind: name, range: "all" })} className="link">
          {plural(findings, "finding")}
        </Link>
        {canEdit && (
          <div className="ml-auto flex gap-2">
            <Link href={href("/checks/edit", { name })} className="button">
              Edit
            </Link>
            <ActionButton
              call={["DELETE", `/checks/${name}`]}
              confirmation={`Delete the check ${name}, and with it its findings?`}
            >
              Delete
            </ActionButton>
          </div>
        )}
      </div>
      <ErrorMessage>{paused && `Paused until it is saved again. ${paused}`}</ErrorMessage>
      <pre className="code whitespace-pre-wrap rounded-md bg-sunken px-3 py-2">{yaml.trim()}</pre>
      {rubricIn(expect) && (
        <p className="text-muted">
          The judge sees {formatPercent(sample)} of runs. Today it has seen {formatCount(judgedToday)} of at
          most {formatCount(dailyCap)}.
        </p>
      )}
    </article>
  );
}
