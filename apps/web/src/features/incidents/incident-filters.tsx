"use client";

import type { Facets } from "@spanreel/store/views/facets";
import { FAIL_MODES } from "@spanreel/trace/finding";
import type { ReactNode } from "react";
import { useServerParams } from "../../data/use-params.ts";
import { MODES } from "../../ui/fail-mode.tsx";
import { Segmented } from "../../ui/segmented.tsx";
import { Select } from "../../ui/select.tsx";
import { RANGES } from "../overview/ranges.ts";

const STATUSES = [
  { value: null, label: "Open" },
  { value: "resolved", label: "Resolved" },
  { value: "muted", label: "Muted" },
];
const MODE_OPTIONS = FAIL_MODES.map((value) => ({ value, label: MODES[value].label }));

export function IncidentFilters({ facets }: { facets: Facets }): ReactNode {
  const { values, set } = useServerParams(["status", "mode", "agent", "model", "range", "offset"]);
  const bind = (
    name: keyof typeof values,
  ): { value: string | null; onChange: (value: string | null) => void } => ({
    value: values[name],
    onChange: (value): void => set({ [name]: value, offset: null }),
  });
  return (
    <>
      <Select label="Fail mode" placeholder="Any fail mode" options={MODE_OPTIONS} {...bind("mode")} />
      <Select label="Agent" placeholder="Any agent" options={facets.agents} {...bind("agent")} />
      <Select label="Model" placeholder="Any model" options={facets.models} {...bind("model")} />
      <Segmented<string>
        label="Time range"
        options={RANGES}
        {...bind("range")}
        value={values.range ?? "all"}
      />
      <Segmented label="Status" options={STATUSES} {...bind("status")} />
    </>
  );
}
