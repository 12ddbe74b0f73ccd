"use client";

import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useEffect, useRef } from "react";

interface Props<Item> {
  label: string;
  items: readonly Item[];
  keyOf: (item: Item) => string | number;
  rowHeight: number;
  /** The row to keep in view, or -1. */
  activeIndex: number;
  /** For rows with no control in them, so that the keyboard can still scroll the list. */
  isFocusable?: boolean;
  children: (item: Item) => ReactNode;
}

/** A scrolling list of any length, of which only the rows in view are in the document. */
export function VirtualList<Item>({
  label,
  items,
  keyOf,
  rowHeight,
  activeIndex,
  isFocusable,
  children,
}: Props<Item>): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 12,
    // So that one of the last rows can be brought to the top too.
    paddingEnd: 440,
    scrollPaddingStart: 2 * rowHeight,
    scrollPaddingEnd: 2 * rowHeight,
    // Lets the server render the first screen.
    initialRect: { width: 800, height: 600 },
    useFlushSync: false,
  });
  const hasScrolled = useRef(false);
  useEffect(() => {
    if (activeIndex < 0) return;
    // At first only the top of the list may be in the window.
    virtualizer.scrollToIndex(activeIndex, { align: hasScrolled.current ? "auto" : "start" });
    hasScrolled.current = true;
  }, [activeIndex, virtualizer]);

  const rows = virtualizer.getVirtualItems();
  return (
    <div
      ref={scroller}
      tabIndex={isFocusable ? 0 : undefined}
      className="min-h-0 flex-1 overflow-y-auto [overflow-anchor:none]"
    >
      <ol aria-label={label} style={{ height: virtualizer.getTotalSize(), paddingTop: rows[0]?.start }}>
        {rows.map(({ index }) => {
          const item = items[index] as Item;
          return (
            <li
              key={keyOf(item)}
              ref={virtualizer.measureElement}
              data-index={index}
              aria-posinset={index + 1}
              aria-setsize={items.length}
            >
              {children(item)}
            </li>
          );
        })}
      </ol>
    </div>
  );
}
