"use client";

import type { ReactNode } from "react";
import { useServerParams } from "../../data/use-params.ts";
import { ProgressLine } from "../../ui/progress-line.tsx";
import { Select } from "../../ui/select.tsx";

export function ReleasePicker({ options }: { options: { value: string; label: string }[] }): ReactNode {
  const { values, set, isLoading } = useServerParams(["a", "b"]);
  return (
    <>
      {isLoading && <ProgressLine />}
      <Select
        label="Release"
        placeholder="Choose one"
        options={options}
        value={values.b}
        onChange={(b) => set({ b })}
      />
      <span className="text-muted">against</span>
      <Select
        label="Baseline"
        placeholder="Choose one"
        options={options}
        value={values.a}
        onChange={(a) => set({ a })}
      />
    </>
  );
}
