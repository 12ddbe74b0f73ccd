"use client";

import type { ScoreRule } from "@spanreel/store/scores/condition";
import type { ReactNode } from "react";
import type { Fields } from "../../ui/api-form.tsx";
import { Labelled } from "../../ui/labelled.tsx";
import { Limit } from "./alerts-form.tsx";
import { SettingsForm } from "./project-forms.tsx";

export function ScoreRulesForm({ rules }: { rules: ScoreRule[] }): ReactNode {
  // The last row is always a blank one, for another rule.
  const rows: ScoreRule[] = [...rules, { when: "", incident: false }];

  function changesIn({ text, number, has }: Fields): object {
    const scoreRules = rows.flatMap((_, row) => {
      const [when, percent] = [text(`when ${row}`), number(`limit ${row}`)];
      return when ? { when, incident: has(`incident ${row}`), limit: percent && percent / 100 } : [];
    });
    return { scoreRules };
  }

  return (
    <SettingsForm changesIn={changesIn}>
      <p className="text-muted">
        Say which scores are bad, and releases are judged by them too. A limit alerts when more than that
        share of the latest scored runs are bad. To remove a row, empty its first field.
      </p>
      {rows.map(({ when, incident, limit }, row) => (
        <div
          key={JSON.stringify([row, when, incident, limit])}
          className="grid grid-cols-2 items-end gap-3 sm:grid-cols-[2fr_1fr_1fr]"
        >
          <Labelled label="A score is bad when">
            <input name={`when ${row}`} defaultValue={when} placeholder="rating<3" className="field" />
          </Labelled>
          <Limit label="Limit, in %" name={`limit ${row}`} value={limit} scale={100} max={99} />
          <label className="flex h-7 items-center gap-2">
            <input
              type="checkbox"
              name={`incident ${row}`}
              defaultChecked={incident}
              className="accent-ink"
            />{" "}
            Opens an incident
          </label>
        </div>
      ))}
    </SettingsForm>
  );
}
