import { lacksBrowser, launchBrowser } from "../e2e/testing/browser.ts";
import { idOf, protobuf, traceOf } from "../e2e/testing/workload.ts";
import { medianOf, msOf, report } from "./measure.ts";
import { start } from "./stack.ts";

export async function growth() {
  await using bench = await start();
  const { server } = bench;
  async function send(name: string, spanCount: number) {
    const [root, ...rest] = traceOf(name, { calls: Math.ceil(spanCount / 3) });
    const spans = [...rest.slice(0, spanCount - 1), root];
    const bodies = Array.from({ length: spanCount / 50 }, (_, n) =>
      protobuf(spans.slice(n * 50, n * 50 + 50)),
    );
    return msOf(async () => {
      for (const body of bodies) await server.post(body);
      await server.settled();
    });
  }
  const small = await medianOf(5, (run) => send(`small ${run}`, 1000));
  report(
    "10,000 spans in 200 batches, against 1,000 in 20",
    (await medianOf(5, (run) => send(`large ${run}`, 10_000))) / small,
    "times",
  );

  if (lacksBrowser()) return;
  await using browser = await launchBrowser();
  async function open(name: string) {
    await using page = await browser.newPage();
    return await msOf(async () => {
      await page.goto(`${server.url}/traces/${idOf(name)}`, { waitUntil: "commit" });
      // The detail is fetched by the page's own script, so by then the page answers to clicks.
      // This looks on every frame, where a locator's wait would look as seldom as twice a second.
      await page.waitForFunction(() => document.querySelector("[aria-label=Detail] summary"));
    });
  }
  // So that neither the browser's start nor the web app's is counted.
  await open("small 0");
  const times: number[] = [];
  for (let run = 0; run < 5; run++) times.push((await open(`large ${run}`)) / 1000);
  report("A 10,000-span trace is usable in", await medianOf(5, async (run) => times[run]), "s");
  report("The slowest of those five", Math.max(...times), "s");
}
