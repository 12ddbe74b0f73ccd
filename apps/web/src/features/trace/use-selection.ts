import { parseAsInteger, parseAsString, useQueryStates } from "nuqs";

export interface Selection {
  /** An index into the run's steps. The URL counts from 1, as the page does. */
  step: number | null;
  span: string | null;
  selectStep: (index: number) => void;
  selectSpan: (id: string) => void;
  clear: () => void;
}

const PARAMS = { step: parseAsInteger, span: parseAsString };

/** The step or the span that the reader has picked, kept in the URL. */
export function useSelection(): Selection {
  const [{ step, span }, set] = useQueryStates(PARAMS);
  return {
    step: step === null ? null : step - 1,
    span,
    selectStep: (index) => set({ step: index + 1, span: null }),
    selectSpan: (id) => set({ step: null, span: id }),
    clear: () => set(null),
  };
}

/** The workbench lies below the diagnosis, so a selection may be out of the window. */
export function showWorkbench(): void {
  document.getElementById("workbench")?.scrollIntoView({ block: "nearest" });
}
