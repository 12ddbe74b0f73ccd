import { mayNeedCode } from "@spanreel/detect";
import { textOf } from "@spanreel/trace";
import { type Guard, reject } from "./guard.ts";

/** A task may use code if its scope names the tool, or if it or the system prompt speaks of computing anything. */
export const needlessCode: Guard = ({ tool, run }) => {
  if (tool?.role !== "code" || run.declared.scope?.tools?.includes(tool.name)) return undefined;
  const asked = run.steps.flatMap((step) => (step.type === "user" ? [step.text] : []));
  const earlier = textOf(run.history.filter(({ role }) => role === "user"));
  const system = run.steps.findLast((step) => step.type === "model")?.system ?? "";
  const allowsCode = (text: string): boolean => text.includes(tool.name) || mayNeedCode(text);
  if (asked.length === 0 || asked.some(allowsCode) || (earlier && allowsCode(earlier))) return undefined;
  if (system.includes(tool.name) || /\bcode\b/i.test(system)) return undefined;
  return reject("This task needs no code. Use the other tools, or answer directly.");
};
