import { type ReactNode, type SyntheticEvent, useState } from "react";
import { fromFieldValue, toFieldValue, zoneLabel } from "../../format/time.ts";
import { useDraft } from "../../ui/use-draft.ts";
import { useZone } from "../../ui/use-zone.ts";

interface Props {
  label: string;
  /** ISO 8601, so that a link means the same moment in every zone. */
  value: string | null;
  onChange: (value: string | null) => void;
}

export function TimeFilter({ label, value, onChange }: Props): ReactNode {
  const zone = useZone();
  const at = Date.parse(value ?? "");
  const draft = useDraft(Number.isNaN(at) ? null : toFieldValue(new Date(at), zone), (text) =>
    onChange(fromFieldValue(text ?? "", zone)?.toISOString() ?? null),
  );
  // Until both its date and its time are filled in, the browser gives no value and tells of no change.
  const [isPartial, setPartial] = useState(false);
  const look = ({ currentTarget }: SyntheticEvent<HTMLInputElement>): void =>
    setPartial(currentTarget.validity.badInput);
  return (
    <label className="field flex items-center gap-1.5 pr-1 text-muted" title={zoneLabel(zone)}>
      {label}
      <input
        type="datetime-local"
        max="9999-12-31T23:59"
        className={value ? "grow font-medium text-ink" : "grow"}
        aria-invalid={isPartial}
        {...draft}
        onKeyUp={look}
        onInput={look}
      />
      <span role="status" className="text-xs whitespace-nowrap text-danger empty:hidden">
        {isPartial && "Needs date and time"}
      </span>
    </label>
  );
}
