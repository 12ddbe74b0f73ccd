import { getTrace } from "@spanreel/store/summaries/read";
import type { PageProps } from "../../../../data/params.ts";
import { currentProject } from "../../../../data/project.ts";
import { openTrace } from "../../../../features/trace/open-trace.ts";
import { toWaterfall } from "../../../../features/trace/waterfall/span-rows.ts";

export async function GET(
  _: Request,
  { params }: Pick<PageProps<{ id: string }>, "params">,
): Promise<Response> {
  const { store, project } = await currentProject();
  const { run, spans } = await openTrace((await params).id);
  const findings = (await getTrace(store, project, run.id))?.summary.findings ?? [];
  return Response.json(toWaterfall(spans, findings, run.startedAt, run.endedAt));
}
