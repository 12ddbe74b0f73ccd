import { parseAsString, useQueryStates } from "nuqs";
import { useTransition } from "react";

type Values<Name extends string> = Record<Name, string | null>;

export interface Params<Name extends string> {
  values: Values<Name>;
  set: (changes: Partial<Values<Name>> | null) => void;
  isLoading: boolean;
}

/** Query parameters that the server reads, so that changing one renders the page again. */
export function useServerParams<Name extends string>(names: readonly Name[]): Params<Name> {
  const [isLoading, startTransition] = useTransition();
  const parsers = Object.fromEntries(
    names.map((name): [string, typeof parseAsString] => [name, parseAsString]),
  );
  const [values, set] = useQueryStates(parsers, { shallow: false, history: "push", startTransition });
  return { values: values as Values<Name>, set: (changes) => set(changes), isLoading };
}
