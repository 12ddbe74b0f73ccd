"use client";

import { createContext, type ReactNode, type RefObject, useContext, useEffect, useMemo } from "react";

const Sought = createContext<RegExp | null>(null);
const NAME = "found";
const MOST_RANGES = 2000;

/** Highlights a phrase in all that is shown inside an element, without touching what React has rendered there. */
export function Highlight({
  phrase,
  within,
  children,
}: {
  phrase: string | null;
  within: string;
  children: ReactNode;
}): ReactNode {
  const pattern = useMemo(() => patternOf(phrase?.trim() ?? ""), [phrase]);
  useEffect(() => {
    const root = document.getElementById(within);
    if (!root || !pattern || !CSS.highlights) return;
    const paint = (): unknown => CSS.highlights.set(NAME, new window.Highlight(...rangesIn(root, pattern)));
    const observer = new MutationObserver(paint);
    observer.observe(root, { subtree: true, childList: true, characterData: true });
    paint();
    return () => {
      observer.disconnect();
      CSS.highlights.delete(NAME);
    };
  }, [pattern, within]);
  return (
    <Sought value={pattern}>
      <style>{`::highlight(${NAME}) { background-color: #ffd84d; color: #000; }`}</style>
      {children}
    </Sought>
  );
}

/** Gives a test for the texts that hold the highlighted phrase, so that they can be shown and not left folded. */
export function useIsSought(): (text: string) => boolean {
  const pattern = useContext(Sought);
  return (text) => pattern !== null && text.search(pattern) >= 0;
}

/** Scrolls an element down to the first place where it shows the highlighted phrase, whenever `content` changes. */
export function useScrollToSought(scroller: RefObject<HTMLElement | null>, content: unknown): void {
  const pattern = useContext(Sought);
  useEffect(() => {
    const box = scroller.current;
    const [first] = box && pattern && content ? rangesIn(box, pattern) : [];
    if (!box || !first) return;
    const below = first.getBoundingClientRect().top - box.getBoundingClientRect().top;
    if (below > box.clientHeight / 2) box.scrollBy(0, below - box.clientHeight / 4);
  }, [scroller, pattern, content]);
}

/** An accent may be typed in either of two ways, and in a call's arguments a quote or a backslash is shown escaped. */
function patternOf(phrase: string): RegExp | null {
  const spellings = [phrase.normalize("NFC"), phrase.normalize("NFD"), JSON.stringify(phrase).slice(1, -1)];
  const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return phrase ? new RegExp(spellings.map(literal).join("|"), "giu") : null;
}

function rangesIn(root: Element, pattern: RegExp): Range[] {
  const ranges: Range[] = [];
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node; node = texts.nextNode()) {
    for (const { index, 0: match } of node.nodeValue?.matchAll(pattern) ?? []) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + match.length);
      if (ranges.push(range) === MOST_RANGES) return ranges;
    }
  }
  return ranges;
}
