import { readdirSync } from "node:fs";
import { join } from "node:path";
import { deriveRun } from "@spanreel/trace/derive";
import { detect } from "spanreel";
import { spanreel } from "../e2e/testing/product.ts";
import { traceOf } from "../e2e/testing/workload.ts";
import { medianOf, msOf, report } from "./measure.ts";

export async function detection({ corpus }: { corpus?: string }) {
  for (const steps of [1000, 10_000]) {
    const run = deriveRun(traceOf("long", { calls: steps / 2 }));
    // A fresh copy each time, since the detectors remember what they have worked out about a step.
    const copies = Array.from({ length: 7 }, () => structuredClone(run));
    report(`Detection of ${steps} steps`, await medianOf(7, (n) => msOf(() => detect(copies[n]))), "ms");
  }
  if (!corpus) return;
  const files = readdirSync(corpus)
    .filter((name) => name.endsWith(".gz"))
    .map((name) => join(corpus, name));
  report(
    "spanreel check on the corpus",
    (await medianOf(5, () => msOf(() => spanreel(["check", "--json", ...files])))) / 1000,
    "s",
  );
}
