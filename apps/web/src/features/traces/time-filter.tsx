import type { ReactNode } from "react";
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
  return (
    <label className="field flex items-center gap-1.5 pr-1 text-muted" title={zoneLabel(zone)}>
      {label}
      <input
        type="datetime-local"
        max="9999-12-31T23:59"
        className={value ? "grow font-medium text-ink" : "grow"}
        {...draft}
      />
    </label>
  );
}
