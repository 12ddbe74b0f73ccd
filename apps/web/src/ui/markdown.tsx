import type { ReactNode } from "react";
import Markdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";

/** Markdown parsers are quadratic on some inputs, and recurse once for each level. */
const LIMITS = { characters: 10_000, depth: 30, cells: 5000 };
/** Quotes and lists nested on one line, which are slow even to parse. */
const DEEP_LINE = /^(?:[ \t]{0,8}(?:>|[-+*][ \t]|\d{1,9}[.)][ \t])){30}/m;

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

/** Null for a text that is too long or too tangled to render, and so has to be shown plain. */
export function renderMarkdown(text: string): ReactNode {
  if (text.length > LIMITS.characters || DEEP_LINE.test(text)) return null;
  try {
    // Called, not mounted, since no error boundary catches what is thrown while the server renders.
    return Markdown({ children: text, remarkPlugins: [remarkGfm, () => refuseTangled], components: INERT });
  } catch {
    return null;
  }
}

interface MarkdownNode {
  children?: MarkdownNode[];
  /** On a table, an entry for each column. Every row is filled up to that many cells. */
  align?: unknown[] | null;
}

function refuseTangled(root: MarkdownNode): void {
  const visit = ({ children = [], align }: MarkdownNode, depth: number): void => {
    if (depth > LIMITS.depth || children.length * (align?.length ?? 0) > LIMITS.cells)
      throw new RangeError("Too tangled");
    for (const child of children) visit(child, depth + 1);
  };
  visit(root, 0);
}
