import type { Delivery } from "@spanreel/store/alerts/outbox";
import type { ReactNode } from "react";
import { AutoRefresh } from "../../data/auto-refresh.tsx";
import { Time } from "../../ui/time.tsx";

/** The latest alerts, and what became of each. */
export function Deliveries({ deliveries }: { deliveries: Delivery[] }): ReactNode {
  return (
    <ol className="divide-y">
      {deliveries.some(({ status }) => status === "waiting") && <AutoRefresh everyMs={2000} />}
      {deliveries.map((delivery) => (
        <li key={delivery.id} className="py-2 wrap-anywhere">
          <p className="flex flex-wrap gap-x-3 text-muted">
            <Time at={delivery.createdAt} /> <span className="code">{delivery.event.type}</span>
            <Outcome {...delivery} />
          </p>
          <p className="line-clamp-2">{delivery.event.message}</p>
        </li>
      ))}
    </ol>
  );
}

function Outcome({ status, attempts, lastError, nextAttemptAt }: Delivery): ReactNode {
  if (status === "delivered") return attempts > 1 ? `Delivered on try ${attempts}` : "Delivered";
  if (lastError === null) return "Waiting";
  return (
    <>
      <span className="text-danger">
        Try {attempts} failed: {lastError}
      </span>
      <span>
        {nextAttemptAt ? (
          <>
            Next try: <Time at={nextAttemptAt} />
          </>
        ) : (
          "Given up"
        )}
      </span>
    </>
  );
}
