"use client";

import type { ReactNode } from "react";
import { useServerParams } from "../../data/use-params.ts";
import { Labelled } from "../../ui/labelled.tsx";
import { ProgressLine } from "../../ui/progress-line.tsx";
import { Segmented } from "../../ui/segmented.tsx";
import { Select } from "../../ui/select.tsx";
import { useDraft } from "../../ui/use-draft.ts";
import type { Choice, Source } from "./sources.ts";

const SOURCES: { value: Source; label: string }[] = [
  { value: "model", label: "Models in production" },
  { value: "version", label: "Agent versions" },
  { value: "replay", label: "Replays" },
];

export function Picker({ source, choices }: { source: Source; choices: Choice[] }): ReactNode {
  const { values, set, isLoading } = useServerParams(["by", "a", "b", "pairBy", "margin"]);
  const pairBy = useDraft(values.pairBy, (text) => set({ pairBy: text }));
  const margin = useDraft(values.margin, (text) => set({ margin: text }));
  return (
    <div className="card space-y-3 p-3">
      {isLoading && <ProgressLine />}
      <div className="flex">
        <Segmented
          label="What to compare"
          options={SOURCES}
          value={source}
          onChange={(by) => set({ by, a: null, b: null })}
        />
      </div>
      <div className="grid gap-3 sm:grid-cols-2 lg:grid-cols-4">
        <Labelled label="Baseline">
          <Select
            label="Baseline"
            placeholder="Choose"
            options={choices}
            value={values.a}
            onChange={(a) => set({ a })}
            className="w-full"
          />
        </Labelled>
        <Labelled label="Challenger">
          <Select
            label="Challenger"
            placeholder="Choose"
            options={choices}
            value={values.b}
            onChange={(b) => set({ b })}
            className="w-full"
          />
        </Labelled>
        {source !== "replay" && (
          <Labelled label="Pair runs by these metadata keys">
            <input placeholder="By default, their task" className="field" {...pairBy} />
          </Labelled>
        )}
        <Labelled label="Acceptable drop, in points">
          <input type="number" min={0} max={99} placeholder="0" className="field" {...margin} />
        </Labelled>
      </div>
    </div>
  );
}
