import type { PageProps } from "../../../../data/params.ts";
import { openTrace } from "../../../../features/trace/open-trace.ts";
import { usagePoints } from "../../../../features/trace/usage/usage-points.ts";

export async function GET(
  _: Request,
  { params }: Pick<PageProps<{ id: string }>, "params">,
): Promise<Response> {
  return Response.json(usagePoints((await openTrace((await params).id)).run.steps));
}
