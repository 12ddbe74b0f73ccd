import type { ReactNode } from "react";

/** One of the product's own messages. They are written for a terminal too, with code in backticks. */
export function Prose({ children }: { children: string }): ReactNode {
  return children.split(/`([^`\n]+)`/).map((piece, index) =>
    index % 2 === 0 ? (
      piece
    ) : (
      <code key={index} className="code">
        {piece}
      </code>
    ),
  );
}
