import type { PageProps } from "../../../../data/params.ts";
import { toStepRows } from "../../../../features/steps/step-row.ts";
import { openTrace } from "../../../../features/trace/open-trace.ts";
import { stepsOfPage } from "../../../../features/trace/transcript/pages.ts";

/** One page of a transcript's rows. */
export async function GET(
  request: Request,
  { params }: Pick<PageProps<{ id: string }>, "params">,
): Promise<Response> {
  const { run } = await openTrace((await params).id);
  const page = Number(new URL(request.url).searchParams.get("page"));
  return Response.json(toStepRows(run.steps, stepsOfPage(page)));
}
