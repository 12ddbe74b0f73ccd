"use client";

import { plural } from "@spanreel/trace";
import { stringifyJson } from "@spanreel/trace/json";
import clsx from "clsx";
import { X } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import type { Fetched } from "../../../data/use-fetched.ts";
import { formatDuration } from "../../../format/numbers.ts";
import { CopyButton } from "../../../ui/copy.tsx";
import { Facts } from "../../../ui/facts.tsx";
import { useScrollToSought } from "../../../ui/highlight.tsx";
import { JsonValue } from "../../../ui/json-value.tsx";
import { LongText } from "../../../ui/long-text.tsx";
import { ErrorMessage } from "../../../ui/notice.tsx";
import { ReplayFromStep } from "../../golden-sets/replay-from-step.tsx";
import { useSelection } from "../use-selection.ts";
import { Conversation } from "./conversation.tsx";
import type { Detail } from "./detail.ts";
import { ClosedSection } from "./section.tsx";
import { StepContent } from "./step-content.tsx";

interface Props {
  traceId: string;
  detail: Fetched<Detail>;
  /** The golden sets that can be replayed from here, or null if none can. */
  sets: string[] | null;
}

/** Beside the list on a wide screen. On a narrow one it covers the lower part, once something is picked. */
export function DetailPanel({ traceId, detail: { data, error, isLoading }, sets }: Props): ReactNode {
  const { step, span, clear } = useSelection();
  const [isRaw, setRaw] = useState(false);
  const scroller = useRef<HTMLDivElement>(null);
  useScrollToSought(scroller, data);
  const isPicked = step !== null || span !== null;
  const name = data?.step && "name" in data.step ? data.step.name : data?.span.name;
  return (
    <section
      aria-label="Detail"
      aria-busy={isLoading}
      className={clsx(
        "flex min-h-0 min-w-0 flex-col bg-surface lg:border-l",
        isPicked
          ? "max-lg:fixed max-lg:inset-x-0 max-lg:bottom-0 max-lg:z-10 max-lg:h-[55dvh] max-lg:border-t max-lg:border-edge max-lg:shadow-2xl"
          : "max-lg:hidden",
      )}
    >
      <div className="flex h-11 shrink-0 items-center gap-2 border-b px-3">
        <h2 className="min-w-0 flex-1 truncate font-semibold">
          {data?.step && <span className="font-normal text-muted">Step {data.index + 1} · </span>}
          {name ?? "Detail"}
        </h2>
        {data?.modelCall && <ReplayFromStep traceId={traceId} modelCall={data.modelCall} sets={sets} />}
        <button type="button" className="button" aria-pressed={isRaw} onClick={() => setRaw(!isRaw)}>
          JSON
        </button>
        <button type="button" className="button button-quiet lg:hidden" aria-label="Close" onClick={clear}>
          <X />
        </button>
      </div>
      <div
        key={data?.span.id}
        ref={scroller}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
        tabIndex={0}
        className="min-h-0 flex-1 space-y-3 overflow-y-auto p-3"
      >
        <ErrorMessage>{error}</ErrorMessage>
        {data && (isRaw ? <Raw text={stringifyJson(data.span.raw, 2)} /> : <Readable {...data} />)}
      </div>
    </section>
  );
}

function Readable({ step, input, span }: Detail): ReactNode {
  const attributes = <JsonValue value={span.attributes} />;
  return (
    <>
      {step ? <StepContent step={step} /> : <ErrorMessage>{span.error}</ErrorMessage>}
      {input.length > 0 && (
        <ClosedSection title={`Input: ${plural(input.length, "message")}`}>
          <Conversation messages={input} />
        </ClosedSection>
      )}
      {step ? <ClosedSection title="The span's attributes">{attributes}</ClosedSection> : attributes}
      <div className="border-t pt-2 text-xs">
        <Facts
          of={{ Span: span.id, Duration: span.durationMs === null ? null : formatDuration(span.durationMs) }}
        />
      </div>
    </>
  );
}

function Raw({ text }: { text: string }): ReactNode {
  return (
    <div className="flex items-start justify-between">
      <LongText text={text} />
      <CopyButton text={text} label="Copy the JSON" />
    </div>
  );
}
