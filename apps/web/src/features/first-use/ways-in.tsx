import type { ReactNode } from "react";
import { serverOrigin } from "../../data/origin.ts";
import { PageHeader } from "../../ui/page-header.tsx";
import { Panel } from "../../ui/panel.tsx";
import { FileDrop } from "./file-drop.tsx";
import { SetUps } from "./set-ups.tsx";

export async function WaysIn({
  title,
  children,
}: {
  title: string;
  children?: ReactNode;
}): Promise<ReactNode> {
  return (
    <div className="mx-auto w-full max-w-3xl space-y-3 md:pt-6">
      <PageHeader title={title} />
      {children}
      <Panel title="From a running agent">
        <SetUps origin={await serverOrigin()} />
      </Panel>
      <Panel title="From a file">
        <FileDrop />
      </Panel>
    </div>
  );
}
