"use client";

import { type ReactNode, useState } from "react";
import Markdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { formatCount } from "../format/numbers.ts";
import { clip, collapseBlobs } from "../format/preview.ts";

const SHOWN_AT_FIRST = 3000;
/** Markdown parsers are quadratic on some inputs, so a longer text is shown plain. */
const LONGEST_MARKDOWN = 10_000;

/** A trace is untrusted: its images are never loaded, and its headings stay out of the page's outline. */
const INERT: Components = {
  img: ({ src, alt }) => <span className="code text-muted">{`[image: ${alt ?? ""} ${src ?? ""}]`}</span>,
  a: ({ href, children }) => (
    <a href={href} title={href} target="_blank" rel="noreferrer" className="link">
      {children}
    </a>
  ),
  input: ({ checked }) => (checked ? "☑" : "☐"),
  ...Object.fromEntries(["h1", "h2", "h3", "h4", "h5", "h6"].map((heading) => [heading, Heading])),
};

function Heading({ children }: { children?: ReactNode }): ReactNode {
  return <p className="font-semibold">{children}</p>;
}

/** Text from a trace, of any length. What is left out at first is counted, and one click away. */
export function LongText({ text, markdown }: { text: string; markdown?: boolean }): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const shown = isWhole ? text : clip(collapseBlobs(text), SHOWN_AT_FIRST);
  return (
    <div className="min-w-0">
      {markdown && shown.length <= LONGEST_MARKDOWN ? (
        <div className="markdown">
          <Markdown remarkPlugins={[remarkGfm]} components={INERT}>
            {shown}
          </Markdown>
        </div>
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
