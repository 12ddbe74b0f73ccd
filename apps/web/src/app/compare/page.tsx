import { compare } from "@spanreel/replay/compare/compare";
import { Scale } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { href, type PageProps, single } from "../../data/params.ts";
import { ComparisonView } from "../../features/compare/comparison-view.tsx";
import { Picker } from "../../features/compare/picker.tsx";
import { candidatesOf, choicesOf } from "../../features/compare/sources.ts";
import { Snippet } from "../../ui/copy.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import { PageHeader } from "../../ui/page-header.tsx";

export const metadata: Metadata = { title: "Compare" };

export default async function ComparePage({ searchParams }: PageProps): Promise<ReactNode> {
  const search = await searchParams;
  const source = (["version", "replay"] as const).find((name) => name === search.by) ?? "model";
  const [a, b] = [single(search.a), single(search.b)];
  const pairBy =
    single(search.pairBy)
      ?.split(/\s*,\s*/)
      .filter(Boolean) ?? [];
  const margin = Math.min(Math.max(Number(single(search.margin)) || 0, 0), 99) / 100;
  const { candidates: [baseline, ...challengers] = [], method } =
    a && b && a !== b ? await candidatesOf(source, [a, b], pairBy) : {};
  const [comparison] = baseline ? compare(baseline, challengers, margin) : [];

  return (
    <>
      <PageHeader title="Compare" note={method} />
      <Picker source={source} choices={await choicesOf(source)} />
      {comparison ? (
        <ComparisonView
          comparison={comparison}
          linkTo={(pair, show) =>
            href(
              "/compare/runs",
              source === "replay"
                ? { case: pair.case, a, b, show }
                : { a: pair.baseline.id, b: pair.challenger.id },
            )
          }
        />
      ) : (
        <EmptyState icon={Scale} title="Choose two to compare">
          <p>
            They are compared on the tasks that both have run. To try two models or prompts on a golden set,
            replay it on each, or run this; its result appears under Replays.
          </p>
          <Snippet>npx spanreel compare golden-sets/SET --model A --model B</Snippet>
        </EmptyState>
      )}
    </>
  );
}
