import type { Metadata } from "next";
import type { ReactNode } from "react";
import { WaysIn } from "../../../features/first-use/ways-in.tsx";

export const metadata: Metadata = { title: "Add traces" };

export default function AddTracesPage(): ReactNode {
  return <WaysIn title="Add traces" />;
}
