import type { TraceSort } from "@spanreel/store/summaries/list";
import type { ReactNode } from "react";
import { useServerParams } from "../../data/use-params.ts";
import { Select } from "../../ui/select.tsx";

const ORDERS: Record<TraceSort, [descending: string, ascending: string]> = {
  time: ["Newest first", "Oldest first"],
  toolCalls: ["Most calls first", "Fewest calls first"],
  tokens: ["Most tokens first", "Fewest tokens first"],
  cost: ["Dearest first", "Cheapest first"],
  duration: ["Slowest first", "Quickest first"],
};
const USUAL = "time desc";
const OPTIONS = Object.entries(ORDERS)
  .flatMap(([sort, [descending, ascending]]) => [
    { value: `${sort} desc`, label: descending },
    { value: `${sort} asc`, label: ascending },
  ])
  .filter(({ value }) => value !== USUAL);

/** For a window too narrow for the columns, whose headings sort the list. */
export function SortSelect(): ReactNode {
  const { values, set } = useServerParams(["sort", "order", "cursor"]);
  const current = `${values.sort ?? "time"} ${values.order ?? "desc"}`;
  function choose(value: string | null): void {
    const [sort = null, order] = value?.split(" ") ?? [];
    set({ sort, order: order === "asc" ? order : null, cursor: null });
  }
  return (
    <Select
      label="Order"
      placeholder={ORDERS.time[0]}
      options={OPTIONS}
      value={OPTIONS.some(({ value }) => value === current) ? current : null}
      onChange={choose}
      className="w-32 lg:hidden"
    />
  );
}
