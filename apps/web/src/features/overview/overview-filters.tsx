"use client";

import type { Facets } from "@spanreel/store/views/facets";
import type { ReactNode } from "react";
import { useServerParams } from "../../data/use-params.ts";
import { ProgressLine } from "../../ui/progress-line.tsx";
import { Segmented } from "../../ui/segmented.tsx";
import { Select } from "../../ui/select.tsx";
import { DEFAULT_RANGE, RANGES } from "./ranges.ts";

export function OverviewFilters({ facets }: { facets: Facets }): ReactNode {
  const { values, set, isLoading } = useServerParams(["range", "agent", "model"]);
  return (
    <>
      {isLoading && <ProgressLine />}
      <Select
        label="Agent"
        placeholder="Any agent"
        options={facets.agents}
        value={values.agent}
        onChange={(agent) => set({ agent })}
      />
      <Select
        label="Model"
        placeholder="Any model"
        options={facets.models}
        value={values.model}
        onChange={(model) => set({ model })}
      />
      <Segmented<string>
        label="Time range"
        options={RANGES}
        value={values.range ?? DEFAULT_RANGE}
        onChange={(range) => set({ range })}
      />
    </>
  );
}
