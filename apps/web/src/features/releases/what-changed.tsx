import { promptChanges, promptOf } from "@spanreel/replay/releases/prompt";
import type { Side } from "@spanreel/store/releases/measure";
import { ASPECTS, type Aspect, partsOf } from "@spanreel/store/releases/release";
import { loadTrace } from "@spanreel/store/spans/load";
import type { ReactNode } from "react";
import { currentProject } from "../../data/project.ts";
import { Facts } from "../../ui/facts.tsx";
import { Panel } from "../../ui/panel.tsx";
import { WordDiff } from "../replays/word-diff.tsx";

const LABELS: Record<Aspect, string> = { version: "Version", model: "Model", prompt: "Prompt" };

function partOf({ makeup }: Side, aspect: Aspect): { name: string; traceId: string } | undefined {
  return makeup
    .map(({ id, traceId }) => ({ ...partsOf(id), traceId }))
    .find((part) => part.aspect === aspect);
}

/** A prompt's text is kept nowhere but in its traces, so that it goes when they do. */
async function promptIn(traceId: string): Promise<string> {
  const { store, project } = await currentProject();
  const trace = await loadTrace(store, project, traceId, undefined, { withoutBlobs: true });
  return (trace && promptOf(trace.run)) ?? "";
}

export async function WhatChanged({ sides }: { sides: [Side, Side] }): Promise<ReactNode> {
  const facts = ASPECTS.map((aspect) => {
    const [was, now] = sides.map((side) => partOf(side, aspect)?.name);
    if (was === now) return [LABELS[aspect], was && `${was}, unchanged`];
    return [LABELS[aspect], `${was ?? "none or several"} → ${now ?? "none or several"}`];
  });
  const [was, now] = sides.map((side) => partOf(side, "prompt"));
  const changes =
    was && now && was.name !== now.name
      ? promptChanges(...(await Promise.all([promptIn(was.traceId), promptIn(now.traceId)])))
      : [];
  return (
    <Panel title="What changed">
      <div className="space-y-2 px-3 pb-3">
        <Facts of={Object.fromEntries(facts)} />
        {changes.length > 0 && <WordDiff changes={changes} />}
      </div>
    </Panel>
  );
}
