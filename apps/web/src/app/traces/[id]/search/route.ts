import { holding, textsOf } from "@spanreel/store/summaries/step-texts";
import type { PageProps } from "../../../../data/params.ts";
import { openTrace } from "../../../../features/trace/open-trace.ts";

/** The steps and spans that hold some text. The page has only the start of each, so the server looks. */
export async function GET(
  request: Request,
  { params }: Pick<PageProps<{ id: string }>, "params">,
): Promise<Response> {
  const { run, spans } = await openTrace((await params).id);
  const phrase = new URL(request.url).searchParams.get("q") ?? "";
  const holds = holding(phrase);
  const prompts = new Set<string | null>();
  const steps = run.steps.flatMap((step, index) => {
    // A system prompt is found once, at the first call that was given it.
    const prompt = step.type === "model" && !prompts.has(step.system) ? step.system : null;
    prompts.add(prompt);
    return [prompt, ...textsOf(step)].some(holds) ? index : [];
  });
  const ofSteps = new Set(steps.map((index) => run.steps[index]?.spanId));
  return Response.json({
    phrase,
    steps,
    spans: spans
      .filter(({ spanId, name }) => ofSteps.has(spanId) || holds(name) || spanId === phrase.toLowerCase())
      .map(({ spanId }) => spanId),
  });
}
