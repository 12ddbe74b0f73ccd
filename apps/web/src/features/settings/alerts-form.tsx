"use client";

import type { AgentLimits } from "@spanreel/store/alerts/limits";
import type { ProjectSettings } from "@spanreel/store/records/projects";
import { FAIL_MODES } from "@spanreel/trace/finding";
import type { ReactNode } from "react";
import type { Fields } from "../../ui/api-form.tsx";
import { MODES } from "../../ui/fail-mode.tsx";
import { Labelled } from "../../ui/labelled.tsx";
import { SettingsForm } from "./project-forms.tsx";

/** `scale` turns the API's unit into the form's. */
const METRICS = [
  { metric: "errorRate", label: "Errors, in %", scale: 100, max: 99 },
  { metric: "costUsd", label: "Cost, in USD", scale: 1 },
  { metric: "p95Ms", label: "p95, in seconds", scale: 0.001 },
] as const;

type Props = Pick<ProjectSettings, "webhookUrl" | "rateLimits" | "agentLimits">;

export function AlertsForm({ webhookUrl, rateLimits, agentLimits }: Props): ReactNode {
  // The last row is always a blank one, for another agent.
  const rows: AgentLimits[] = [...agentLimits, { agent: null }];

  function changesIn({ text, number }: Fields): object {
    const given = (name: string, field: string, scale: number): [string, number][] =>
      text(field) ? [[name, (number(field) ?? 0) / scale]] : [];
    return {
      webhookUrl: text("url") ?? null,
      rateLimits: Object.fromEntries(FAIL_MODES.flatMap((mode) => given(mode, mode, 100))),
      agentLimits: rows.flatMap((_, row) => {
        const limits = METRICS.flatMap(({ metric, scale }) => given(metric, `${metric} ${row}`, scale));
        return limits.length > 0
          ? { agent: text(`agent ${row}`) ?? null, ...Object.fromEntries(limits) }
          : [];
      }),
    };
  }

  return (
    <SettingsForm changesIn={changesIn}>
      <p className="text-muted">A new or reopened incident is posted here, in a form that Slack takes.</p>
      <Labelled label="Webhook">
        <input
          key={webhookUrl}
          name="url"
          type="url"
          defaultValue={webhookUrl ?? ""}
          placeholder="https://"
          className="field"
        />
      </Labelled>
      <p className="text-muted">
        So is a fail mode that passes its share of the runs of this hour and the last.
      </p>
      <div className="grid grid-cols-2 gap-3 sm:grid-cols-4">
        {FAIL_MODES.map((mode) => (
          <Limit
            key={mode}
            label={`${MODES[mode].label}, in %`}
            name={mode}
            value={rateLimits[mode]}
            scale={100}
            max={99}
          />
        ))}
      </div>
      <p className="text-muted">
        So is an agent that passes one of these limits over the same hours. A row with no name holds for each
        agent that has no row of its own.
      </p>
      {rows.map((limits, row) => (
        <div key={JSON.stringify([row, limits])} className="grid grid-cols-2 gap-3 sm:grid-cols-4">
          <Labelled label="Agent">
            <input
              name={`agent ${row}`}
              defaultValue={limits.agent ?? ""}
              placeholder="Each agent"
              className="field"
            />
          </Labelled>
          {METRICS.map(({ metric, ...field }) => (
            <Limit key={metric} name={`${metric} ${row}`} value={limits[metric]} {...field} />
          ))}
        </div>
      ))}
    </SettingsForm>
  );
}

interface LimitProps {
  label: string;
  name: string;
  value: number | undefined;
  scale: number;
  max?: number;
}

export function Limit({ label, name, value, scale, max }: LimitProps): ReactNode {
  return (
    <Labelled label={label}>
      <input
        name={name}
        type="number"
        min={0}
        max={max}
        step="any"
        placeholder="off"
        defaultValue={value && Number((value * scale).toPrecision(10))}
        className="field"
      />
    </Labelled>
  );
}
