import { loadSets } from "@spanreel/replay/golden/golden-set";
import type { ReplayOptions } from "@spanreel/replay/play/options";
import { replay } from "@spanreel/replay/replay";
import { explainCase } from "@spanreel/replay/reports/text";
import { isAccepted } from "@spanreel/replay/result";
import { UserError } from "@spanreel/trace";
import { describe, test } from "vitest";

/** Declares a test for each case of the golden sets in a folder. Await it at the top of a test file. */
export async function testGoldenSet(
  folder: string,
  options: Omit<ReplayOptions, "filter" | "cases"> = {},
): Promise<void> {
  for (const set of await loadSets([folder])) {
    if (set.cases.size === 0) throw new UserError(`There is no case in ${set.folder}.`);
    describe(set.name, () => {
      for (const name of set.cases.keys()) {
        // A case has a time-out of its own.
        test(name, { timeout: 0 }, async ({ signal }) => {
          const [failed] = (await replay(set.folder, { signal, ...options, cases: [name] })).filter(
            ({ verdict }) => !isAccepted(verdict),
          );
          if (failed) throw new Error([failed.verdict, ...explainCase(failed)].join("\n"));
        });
      }
    });
  }
}
