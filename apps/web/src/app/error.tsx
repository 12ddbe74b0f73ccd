"use client";

import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { EmptyState } from "../ui/empty-state.tsx";

export default function ErrorPage({ retry }: { retry: () => void }): ReactNode {
  return (
    <EmptyState icon={TriangleAlert} title="This page could not be loaded">
      <p>Check that the server and its database are running. The server's log has the cause.</p>
      <button type="button" className="button" onClick={retry}>
        Try again
      </button>
    </EmptyState>
  );
}
