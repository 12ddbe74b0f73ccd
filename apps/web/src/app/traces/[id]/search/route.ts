import { searchable } from "@spanreel/store/summaries/labels";
import { type Step, toText } from "@spanreel/trace";
import type { PageProps } from "../../../../data/params.ts";
import { openTrace } from "../../../../features/trace/open-trace.ts";

/** The steps and spans that hold some text. The page has only the start of each, so the server looks. */
export async function GET(
  request: Request,
  { params }: Pick<PageProps<{ id: string }>, "params">,
): Promise<Response> {
  const { run, spans } = await openTrace((await params).id);
  const wanted = searchable(new URL(request.url).searchParams.get("q") ?? "");
  const holds = (text: string | null): boolean => text !== null && searchable(text).includes(wanted);
  const steps = run.steps.flatMap((step, index) => (textsOf(step).some(holds) ? index : []));
  const ofSteps = new Set(steps.map((index) => run.steps[index]?.spanId));
  return Response.json({
    steps,
    spans: spans
      .filter(({ spanId, name }) => ofSteps.has(spanId) || holds(name) || spanId === wanted)
      .map(({ spanId }) => spanId),
  });
}

function textsOf(step: Step): (string | null)[] {
  switch (step.type) {
    case "user":
      return [step.text];
    case "model":
      return [step.text, step.reasoning, step.error];
    case "tool":
      return [step.name, toText(step.arguments), step.result];
    case "guard":
      return [step.name, toText(step.arguments), step.rule, step.message];
    case "heal":
      return [step.tool, step.errorClass, step.strategy];
    case "plan":
      return step.subtasks;
    case "intervention":
      return [step.kind, step.message];
  }
}
