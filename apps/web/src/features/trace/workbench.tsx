"use client";

import { ChevronDown, ChevronUp } from "lucide-react";
import dynamic from "next/dynamic";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import { type ReactNode, useEffect, useMemo } from "react";
import { href } from "../../data/params.ts";
import { type Fetched, useFetched } from "../../data/use-fetched.ts";
import { formatCount } from "../../format/numbers.ts";
import { Highlight } from "../../ui/highlight.tsx";
import { ErrorMessage } from "../../ui/notice.tsx";
import { PanelNote } from "../../ui/panel.tsx";
import { SearchField } from "../../ui/search-field.tsx";
import { Segmented } from "../../ui/segmented.tsx";
import { useDraft } from "../../ui/use-draft.ts";
import { useHotkeys } from "../../ui/use-hotkeys.ts";
import type { Detail } from "./detail/detail.ts";
import { DetailPanel } from "./detail/detail-panel.tsx";
import { range } from "./transcript/pages.ts";
import { Transcript, type TranscriptData } from "./transcript/transcript.tsx";
import type { UsagePoint } from "./usage/usage-points.ts";
import { showWorkbench, useSelection } from "./use-selection.ts";
import type { WaterfallData } from "./waterfall/span-rows.ts";
import { Waterfall } from "./waterfall/waterfall.tsx";

const UsageCharts = dynamic(async () => (await import("./usage/usage-charts.tsx")).UsageCharts, {
  loading: () => <NotLoaded error={null} />,
});
const VIEWS = ["transcript", "waterfall", "usage"] as const;
const VIEW_OPTIONS = VIEWS.map((value) => ({
  value,
  label: value.replace(/^./, (first) => first.toUpperCase()),
}));

interface Props {
  traceId: string;
  /** Changes as a running trace grows, so that what was fetched is fetched again. */
  spanCount: number;
  transcript: TranscriptData;
  /** The step to show until the reader picks one. */
  firstStep: number | null;
  sets: string[] | null;
}

export function Workbench({ traceId, spanCount, transcript, firstStep, sets }: Props): ReactNode {
  const [view, setView] = useQueryState(
    "view",
    parseAsStringLiteral(VIEWS).withDefault(firstStep === null ? "waterfall" : "transcript"),
  );
  const [find, setFind] = useQueryState("find");
  const draft = useDraft(find, setFind);
  const { step, span, selectStep, selectSpan } = useSelection();
  const url = (part: string, query = {}): string =>
    href(`/traces/${traceId}/${part}`, { ...query, spans: spanCount });

  const picked = span ? { span } : { step: step ?? firstStep };
  const detail = useFetched<Detail>(picked.step === null ? null : url("detail", picked));
  const waterfall = useFetched<WaterfallData>(view === "waterfall" ? url("spans") : null);
  const usage = useFetched<UsagePoint[]>(view === "usage" ? url("usage") : null);
  const searched = useFetched<{ phrase: string; steps: number[]; spans: string[] }>(
    find ? url("search", { q: find }) : null,
  ).data;
  // The answer for the last phrase stays until the next comes.
  const found = searched?.phrase === find ? searched : null;
  const matches = useMemo(
    () => new Set<unknown>(view === "waterfall" ? found?.spans : found?.steps),
    [found, view],
  );

  const shownStep = span ? (detail.data?.step ? detail.data.index : null) : (step ?? firstStep);
  const shownSpan = span ?? detail.data?.span.id ?? null;
  /** To the next row or, during a search, the next match. */
  function move(by: 1 | -1): void {
    const keys =
      view === "waterfall"
        ? (waterfall.data?.rows.map((row) => row.id) ?? [])
        : range(0, transcript.stepCount);
    const ordered: (string | number)[] = by === 1 ? keys : keys.toReversed();
    const after = ordered.indexOf((view === "waterfall" ? shownSpan : shownStep) ?? -1) + 1;
    const next = find
      ? [...ordered.slice(after), ...ordered].find((key) => matches.has(key))
      : ordered[after];
    if (next !== undefined) typeof next === "string" ? selectSpan(next) : selectStep(next);
    showWorkbench();
  }
  // biome-ignore lint/correctness/useExhaustiveDependencies: only for the step that the link named
  useEffect(() => {
    if (step !== null || span !== null) showWorkbench();
  }, []);
  useHotkeys({ j: () => move(1), k: () => move(-1) });

  return (
    <Highlight phrase={find} within="workbench">
      <div
        id="workbench"
        className="card grid h-[max(30rem,calc(100dvh-6rem))] overflow-hidden lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]"
      >
        <section aria-label="Steps" className="flex min-h-0 min-w-0 flex-col">
          <div className="flex min-h-11 shrink-0 flex-wrap items-center gap-2 border-b px-3 py-1.5">
            <Segmented label="View" options={VIEW_OPTIONS} value={view} onChange={setView} />
            <SearchField
              label="Search this trace"
              {...draft}
              onKeyDown={({ key, shiftKey }) => key === "Enter" && move(shiftKey ? -1 : 1)}
            />
            <span role="status" className="text-xs text-muted empty:hidden">
              {found && `${formatCount(matches.size)} found`}
            </span>
            <span className="flex">
              <button
                type="button"
                className="button button-quiet"
                aria-label="Previous step"
                title="Previous (k)"
                onClick={() => move(-1)}
              >
                <ChevronUp />
              </button>
              <button
                type="button"
                className="button button-quiet"
                aria-label="Next step"
                title="Next (j)"
                onClick={() => move(1)}
              >
                <ChevronDown />
              </button>
            </span>
          </div>
          {view === "transcript" && firstStep === null && (
            <PanelNote>
              No span of this trace is a model call or a tool call. The waterfall has them all.
            </PanelNote>
          )}
          {view === "transcript" && (
            <Transcript {...transcript} url={url("steps")} shown={shownStep} matches={matches} />
          )}
          {view === "waterfall" &&
            (waterfall.data ? (
              <Waterfall {...waterfall.data} shown={shownSpan} matches={matches} />
            ) : (
              <NotLoaded error={waterfall.error} />
            ))}
          {view === "usage" &&
            (usage.data ? <UsageCharts points={usage.data} /> : <NotLoaded error={usage.error} />)}
        </section>
        <DetailPanel traceId={traceId} detail={detail} sets={sets} />
      </div>
    </Highlight>
  );
}

function NotLoaded({ error }: Pick<Fetched<unknown>, "error">): ReactNode {
  return error ? <ErrorMessage>{error}</ErrorMessage> : <PanelNote>Loading…</PanelNote>;
}
