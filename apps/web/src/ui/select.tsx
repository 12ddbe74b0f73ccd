import clsx from "clsx";
import type { ReactNode } from "react";

interface Props {
  label: string;
  /** What choosing nothing means. */
  placeholder: string;
  options: readonly (string | { value: string; label: string })[];
  value: string | null;
  onChange: (value: string | null) => void;
  className?: string;
}

export function Select({
  label,
  placeholder,
  options,
  value,
  onChange,
  className = "w-36",
}: Props): ReactNode {
  const known = options.map((option) =>
    typeof option === "string" ? { value: option, label: option } : option,
  );
  // A link can carry a value that is no longer on offer, and the control must still say what is in force.
  if (value && !known.some((option) => option.value === value)) known.push({ value, label: value });
  return (
    <select
      aria-label={label}
      value={value ?? ""}
      onChange={(event) => onChange(event.target.value || null)}
      className={clsx("field truncate pl-1", value ? "border-edge font-medium" : "text-muted", className)}
    >
      <option value="">{placeholder}</option>
      {known.map((option) => (
        <option key={option.value} value={option.value}>
          {option.label}
        </option>
      ))}
    </select>
  );
}
