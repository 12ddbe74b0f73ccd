import { loadSpan } from "@spanreel/store/spans/load";
import { stringifyJson } from "@spanreel/trace";
import { notFound } from "next/navigation";
import type { PageProps } from "../../../../data/params.ts";
import { currentProject } from "../../../../data/project.ts";
import { toDetail } from "../../../../features/trace/detail/detail.ts";
import { openTrace } from "../../../../features/trace/open-trace.ts";

/** All that one step or span holds. */
export async function GET(
  request: Request,
  { params }: Pick<PageProps<{ id: string }>, "params">,
): Promise<Response> {
  const { store, project } = await currentProject();
  const { run } = await openTrace((await params).id);
  const query = new URL(request.url).searchParams;
  const spanId = query.get("span");
  const index = spanId ? run.steps.findIndex((step) => step.spanId === spanId) : Number(query.get("step"));
  const id = spanId ?? run.steps[index]?.spanId ?? "";
  const span = /^[\da-f]{16}$/.test(id) ? await loadSpan(store, project, run.id, id) : null;
  const detail = toDetail(run, index, span ?? notFound());
  return new Response(stringifyJson(detail), { headers: { "content-type": "application/json" } });
}
