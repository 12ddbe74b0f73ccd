import type { ReactNode } from "react";

interface Props<Value> {
  label: string;
  options: readonly { value: Value; label: ReactNode }[];
  value: Value | undefined;
  onChange: (value: Value) => void;
}

/** One choice out of a few, all in view. */
export function Segmented<Value>({ label, options, value, onChange }: Props<Value>): ReactNode {
  return (
    <fieldset aria-label={label} className="flex min-w-0 flex-wrap gap-0.5 rounded-md border bg-surface p-px">
      {options.map((option) => (
        <button
          key={String(option.value)}
          type="button"
          aria-pressed={option.value === value}
          className="button button-quiet h-6 rounded-sm border-0 px-2 font-medium"
          onClick={() => onChange(option.value)}
        >
          {option.label}
        </button>
      ))}
    </fieldset>
  );
}
