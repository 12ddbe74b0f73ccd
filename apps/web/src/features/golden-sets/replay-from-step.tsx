import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../../data/request.ts";
import type { Fields } from "../../ui/api-form.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { ReplayForm, type Target } from "./replay-form.tsx";
import { SetField, setPath } from "./set-field.tsx";

interface Props {
  traceId: string;
  modelCall: number;
  sets: string[] | null;
}

export function ReplayFromStep({ traceId, modelCall, sets }: Props): ReactNode {
  async function targetOf({ text }: Fields): Promise<Target> {
    const set = text("set") ?? "";
    const { name } = await api<{ name: string }>("POST", `${setPath(set)}/cases`, { traceId });
    return { set, case: name, fromModelCall: modelCall };
  }
  return (
    <Dialog
      title="Replay from this step"
      label={
        <>
          <Play /> <span className="max-sm:sr-only">Replay from this step</span>
        </>
      }
    >
      {sets ? (
        <ReplayForm targetOf={targetOf} needsModel>
          <p className="text-muted">
            The run is added to a set. It plays as recorded up to here, and then a live model takes over. No
            real tool runs.
          </p>
          <SetField sets={sets} />
        </ReplayForm>
      ) : (
        <p className="text-muted">
          This needs an admin, and a server that was started with <code className="code">--golden-sets</code>.
          Or add the run to a set of your own, and replay that with <code className="code">--model</code> and{" "}
          <code className="code">--from-step</code>.
        </p>
      )}
    </Dialog>
  );
}
