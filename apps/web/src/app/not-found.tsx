import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { EmptyState } from "../ui/empty-state.tsx";
import { Link } from "../ui/link.tsx";

export default function NotFound(): ReactNode {
  return (
    <EmptyState icon={SearchX} title="There is nothing at this address">
      <p>
        It may have been removed, or be in another project. If it is a trace that was only just sent, reload
        in a moment.
      </p>
      <Link href="/traces" className="button">
        Go to the traces
      </Link>
    </EmptyState>
  );
}
