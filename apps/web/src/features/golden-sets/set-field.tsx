import { type ReactNode, useId } from "react";
import { Labelled } from "../../ui/labelled.tsx";

export function SetField({ sets }: { sets: string[] }): ReactNode {
  const list = useId();
  return (
    <Labelled label="Golden set, or a name for a new one">
      <input
        name="set"
        required
        list={list}
        defaultValue={sets.length === 1 ? sets[0] : "regressions"}
        className="field"
      />
      <datalist id={list}>
        {sets.map((set) => (
          <option key={set} value={set} />
        ))}
      </datalist>
    </Labelled>
  );
}

export function setPath(set: string, name?: string): string {
  return `/golden-sets/${[set, name].flatMap((part) => (part === undefined ? [] : encodeURIComponent(part))).join("/")}`;
}
