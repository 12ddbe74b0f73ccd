import type { Activity } from "../activity.ts";
import type { Report } from "../detector.ts";
import { clip, quote } from "../wording.ts";
import { batchOf } from "./batch.ts";
import { CANNOT_READ_ANSWER, closingsOf } from "./closing.ts";
import { handledBy } from "./coverage.ts";
import { shortfall } from "./shortfall.ts";

export function* partialBatch(activity: Activity): Iterable<Report> {
  for (const { reply, deeds, account } of closingsOf(activity)) {
    let handled: Set<string> | undefined;
    for (const { step, index, name, failed, doing } of deeds) {
      const batch = step.type === "tool" && !failed && doing !== "note" ? batchOf(step) : null;
      // A search that is given several terms and finds some of them has left nothing undone.
      if (
        !batch?.missing.length ||
        (doing === "read" && step.type === "tool" && !step.items && /search|find|grep|query/i.test(name))
      )
        continue;
      handled ??= new Set(deeds.flatMap((deed) => (deed.step.type === "tool" ? handledBy(deed.step) : [])));
      const missing = batch.missing.filter((item) => !handled?.has(item));
      const count = batch.handed.length - missing.length;
      if (count >= batch.handed.length * activity.settings.threshold("coverage", name)) continue;
      if (!account) yield CANNOT_READ_ANSWER;
      else {
        yield {
          message: `${clip(name)} was handed ${batch.handed.length} items and confirmed ${count}, yet the answer says ${quote(account.success ?? reply.text)}`,
          steps: [index, reply.index],
          wasted: [reply.index],
          tool: name,
          fix: `Make ${clip(name)} say plainly which items it left, or refuse a batch that is too large.`,
          evidence: shortfall(count, missing),
        };
      }
    }
  }
}
