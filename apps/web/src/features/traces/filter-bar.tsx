"use client";

import type { Facets } from "@spanreel/store/views/facets";
import { FAIL_MODES, OUTCOMES } from "@spanreel/trace/finding";
import { RUN_STATUSES } from "@spanreel/trace/run";
import clsx from "clsx";
import { ListFilter, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useServerParams } from "../../data/use-params.ts";
import { MODES, ModeIcon } from "../../ui/fail-mode.tsx";
import { OUTCOME_LABELS } from "../../ui/outcome.tsx";
import { ProgressLine } from "../../ui/progress-line.tsx";
import { SearchField } from "../../ui/search-field.tsx";
import { Segmented } from "../../ui/segmented.tsx";
import { Select } from "../../ui/select.tsx";
import { useDraft } from "../../ui/use-draft.ts";
import { RANGES } from "../overview/ranges.ts";
import { SortSelect } from "./sort-select.tsx";
import { TimeFilter } from "./time-filter.tsx";

/** These have no control of their own: they arrive in links, and show as chips. */
const LINKED = [
  "incident",
  "version",
  "release",
  "demo",
  "replay",
  "guard",
  "heal",
  "shadow",
  "deep",
] as const;
const FILTERS = [
  "q",
  "mode",
  "kind",
  "status",
  "outcome",
  "agent",
  "model",
  "tool",
  "user",
  "conversation",
  "metadata",
  "score",
  "mark",
  "range",
  "from",
  "to",
  ...LINKED,
] as const;
type Filter = (typeof FILTERS)[number];

const MODE_OPTIONS = [
  { value: null, label: "All" },
  { value: "any", label: "Flagged" },
  ...FAIL_MODES.map((mode) => ({
    value: mode,
    label: (
      <>
        <ModeIcon mode={mode} /> {MODES[mode].label}
      </>
    ),
  })),
  { value: "none", label: "Not flagged" },
];
const MARK_OPTIONS = [
  { value: "none", label: "Not reviewed" },
  { value: "right", label: "Marked right" },
  { value: "wrong", label: "Marked wrong" },
];
const OUTCOME_OPTIONS = OUTCOMES.map((value) => ({ value, label: OUTCOME_LABELS[value] }));

interface Props {
  facets: Facets;
  /** Given by the page, since to import the rules would send them all to the browser. */
  kinds: { value: string; label: string }[];
}

export function FilterBar({ facets, kinds }: Props): ReactNode {
  const { values, set, isLoading } = useServerParams([...FILTERS, "cursor"]);
  const [isOpen, setOpen] = useState(false);
  const bind = (name: Filter): Binding => ({
    value: values[name],
    onChange: (value) => set({ [name]: value, cursor: null }),
  });
  const bindTime = (name: Filter): Binding => ({
    value: values[name],
    onChange: (value) => set({ [name]: value, range: null, cursor: null }),
  });
  const search = useDraft(values.q, bind("q").onChange);
  const active = FILTERS.filter(
    (name) => values[name] && !(name === "range" && values.range === "all"),
  ).length;
  return (
    <search className="flex flex-col gap-2">
      {isLoading && <ProgressLine />}
      <div className="flex flex-wrap gap-2">
        <SearchField label="Search user turns, answers, tools, arguments and errors" {...search} />
        <button
          type="button"
          className="button md:hidden"
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          <ListFilter /> Filters {active > 0 && `(${active})`}
        </button>
        <Segmented label="Fail mode" options={MODE_OPTIONS} {...bind("mode")} />
      </div>
      <div className={clsx("flex flex-wrap gap-2 max-md:*:grow", !isOpen && "max-md:hidden")}>
        <Select label="Kind" placeholder="Any kind" options={kinds} className="w-24" {...bind("kind")} />
        <Select
          label="Status"
          placeholder="Any status"
          options={RUN_STATUSES}
          className="w-26"
          {...bind("status")}
        />
        <Select
          label="Outcome"
          placeholder="Any outcome"
          options={OUTCOME_OPTIONS}
          className="w-30"
          {...bind("outcome")}
        />
        <Select
          label="Agent"
          placeholder="Any agent"
          options={facets.agents}
          className="w-26"
          {...bind("agent")}
        />
        <Select
          label="Model"
          placeholder="Any model"
          options={facets.models}
          className="w-26"
          {...bind("model")}
        />
        <Select
          label="Tool"
          placeholder="Any tool"
          options={facets.tools}
          className="w-24"
          {...bind("tool")}
        />
        <TextFilter label="User" placeholder="User id" {...bind("user")} />
        <TextFilter label="Conversation" placeholder="Conversation id" {...bind("conversation")} />
        <TextFilter label="Metadata" placeholder="key=value" {...bind("metadata")} />
        <Select
          label="Verdict"
          placeholder="Any verdict"
          options={MARK_OPTIONS}
          className="w-28"
          {...bind("mark")}
        />
        <Select
          label="Time range"
          placeholder="All time"
          options={RANGES.filter(({ value }) => value !== "all")}
          className="w-22"
          value={values.range === "all" ? null : values.range}
          onChange={(range) => set({ range: range ?? "all", from: null, to: null, cursor: null })}
        />
        <TextFilter label="Score" placeholder="rating<3" {...bind("score")} />
        <div className="flex flex-wrap gap-2 max-md:*:grow">
          <TimeFilter label="From" {...bindTime("from")} />
          <TimeFilter label="To" {...bindTime("to")} />
        </div>
        <SortSelect />
        {LINKED.filter((name) => values[name]).map((name) => (
          <button
            key={name}
            type="button"
            className="button"
            title="Remove this filter"
            onClick={() => bind(name).onChange(null)}
          >
            {name}: {values[name]} <X />
          </button>
        ))}
        {active > 0 && (
          <button type="button" className="button button-quiet" onClick={() => set(null)}>
            Clear filters
          </button>
        )}
      </div>
    </search>
  );
}

interface Binding {
  value: string | null;
  onChange: (value: string | null) => void;
}

function TextFilter({
  label,
  placeholder,
  value,
  onChange,
}: Binding & { label: string; placeholder: string }): ReactNode {
  const draft = useDraft(value, (text) => onChange(text?.trim() || null));
  return (
    <input
      aria-label={label}
      placeholder={placeholder}
      className={clsx("field w-20 grow", value && "border-edge font-medium")}
      {...draft}
    />
  );
}
