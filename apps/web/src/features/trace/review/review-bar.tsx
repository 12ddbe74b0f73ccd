"use client";

import { SkipForward, ThumbsUp } from "lucide-react";
import type { ReactNode } from "react";
import { href, type Query } from "../../../data/params.ts";
import { api } from "../../../data/request.ts";
import { useAction } from "../../../data/use-action.ts";
import { useNavigation } from "../../../data/use-navigation.ts";
import { Key } from "../../../ui/key.tsx";
import { DownloadLink, Link } from "../../../ui/link.tsx";
import { ErrorMessage } from "../../../ui/notice.tsx";
import { useHotkeys } from "../../../ui/use-hotkeys.ts";
import { MarkAsWrong } from "./marks.tsx";

interface Props {
  traceId: string;
  verdict: "right" | "wrong" | null;
  /** The filters and the order of the queue. */
  params: Query;
}

/** Gives a run its verdict, and goes on to the next in the queue that has none. */
export function ReviewBar({ traceId, verdict, params }: Props): ReactNode {
  const navigation = useNavigation();
  const { run, isPending, error } = useAction();
  const next = href("/traces/review", { ...params, after: traceId });

  async function mark(given: "right" | "wrong", reason?: string): Promise<void> {
    await api("PUT", `/traces/${traceId}/marks/run`, { verdict: given, reason });
    navigation.push(next);
  }
  function markRight(): void {
    if (isPending || (verdict === "wrong" && !confirm("Take back the mark as wrong, with its reason?")))
      return;
    run(() => mark("right"));
  }
  useHotkeys({ r: markRight, s: () => navigation.push(next) });

  return (
    <section
      aria-label="Review"
      className="card top-1 z-20 flex flex-wrap items-center gap-2 border-edge px-3 py-2 md:sticky"
    >
      <p className="mr-2 font-semibold max-md:w-full">
        {verdict ? `Marked as ${verdict}` : "Is this run right?"}
      </p>
      <button type="button" className="button" aria-keyshortcuts="r" disabled={isPending} onClick={markRight}>
        <ThumbsUp /> Mark as right <Key>r</Key>
      </button>
      <MarkAsWrong key={traceId} hotkey="w" onReason={(reason) => mark("wrong", reason)} />
      <Link href={next} className="button" aria-keyshortcuts="s">
        <SkipForward /> Skip <Key>s</Key>
      </Link>
      <ErrorMessage>{error}</ErrorMessage>
      <span className="flex gap-3 text-muted md:ml-auto">
        <DownloadLink href={href("/api/v1/labels", params)} className="link">
          Export labels
        </DownloadLink>
        <Link href={href("/traces", params)} className="link">
          Back to the list
        </Link>
      </span>
    </section>
  );
}
