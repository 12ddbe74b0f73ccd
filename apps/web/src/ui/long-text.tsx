"use client";

import { type ReactNode, useState } from "react";
import { formatCount } from "../format/numbers.ts";
import { clip, collapseBlobs } from "../format/preview.ts";
import { useIsSought } from "./highlight.tsx";
import { renderMarkdown } from "./markdown.tsx";

const SHOWN_AT_FIRST = 3000;

/** Text from a trace, of any length. What is left out at first is counted, and one click away. */
export function LongText({ text, markdown }: { text: string; markdown?: boolean }): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const isSought = useIsSought();
  const readable = collapseBlobs(text);
  const shown = isWhole ? text : isSought(readable) ? readable : clip(readable, SHOWN_AT_FIRST);
  const rendered = markdown && renderMarkdown(shown);
  return (
    <div className="min-w-0">
      {rendered ? (
        <div className="markdown">{rendered}</div>
      ) : (
        <pre className="code whitespace-pre-wrap">{shown}</pre>
      )}
      {shown !== text && (
        <button type="button" className="link py-1 text-xs text-muted" onClick={() => setWhole(true)}>
          Show all {formatCount(text.length)} characters
        </button>
      )}
    </div>
  );
}
