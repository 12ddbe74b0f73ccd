import { MOST_RUNS_READ } from "@spanreel/store/views/latest-runs";
import type { ReactNode } from "react";
import { formatCount } from "../../format/numbers.ts";
import { Notice } from "../../ui/notice.tsx";
import { Time } from "../../ui/time.tsx";

export function CutNotice({ cutAt }: { cutAt: Date | null }): ReactNode {
  if (!cutAt) return null;
  return (
    <Notice>
      Only the latest {formatCount(MOST_RUNS_READ)} runs are counted here, which go back to{" "}
      <Time at={cutAt} />. Choose an agent or a model to look further back.
    </Notice>
  );
}
