import type { FailMode } from "@spanreel/trace";
import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";
import { MODES, ModeIcon } from "../../ui/fail-mode.tsx";

interface Props extends ComponentProps<"button"> {
  isSelected: boolean;
  /** A search is on, and this row is among its results. */
  isMatch: boolean;
  /** The fail mode that this row is evidence of. */
  mode: FailMode | undefined;
}

export function SelectableRow({
  isSelected,
  isMatch,
  mode,
  className,
  children,
  ...button
}: Props): ReactNode {
  return (
    <button
      type="button"
      aria-current={isSelected}
      style={mode && { borderColor: MODES[mode].color }}
      className={clsx(
        "flex w-full min-w-0 gap-1.5 border-l-2 border-transparent pr-3 pl-1.5 -outline-offset-2",
        isSelected ? "bg-selected" : isMatch ? "bg-match" : "hover:bg-sunken",
        className,
      )}
      {...button}
    >
      <span className="flex h-5 w-3.5 shrink-0 items-center">
        {mode && <ModeIcon mode={mode} />}
        {mode && <span className="sr-only">Evidence of {mode}:</span>}
      </span>
      {children}
    </button>
  );
}
