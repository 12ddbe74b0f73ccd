import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { lacksBrowser, launchBrowser } from "./testing/browser.ts";
import { follow, sees, visit } from "./testing/pages.ts";
import { sharedDatabase } from "./testing/shared-database.ts";
import { idOf, protobuf, traceOf } from "./testing/workload.ts";

describe.skipIf(lacksBrowser())("the list's filters in a browser", () => {
  const database = sharedDatabase();
  let server: Awaited<ReturnType<typeof database.serve>>;
  let browser: Browser;
  beforeAll(async () => {
    [server, browser] = await Promise.all([database.serve(), launchBrowser()]);
  });
  afterAll(() => browser.close());

  const open = (path: string, options = {}) => visit(browser, server.url + path, options);

  test("from a user id and a time to that run", async () => {
    const at = (hour) => ({ startedAt: Date.UTC(2026, 2, 1, hour), attributes: { "user.id": "user-9" } });
    await server.post(protobuf([2, 8, 14].flatMap((hour) => traceOf(`at-${hour}`, at(hour)))));
    await server.settled();
    const page = await open("/traces", { timezoneId: "Asia/Bangkok" });
    for (const [label, value] of [
      ["User", "user-9"],
      ["From", "2026-03-01T14:30"],
      ["To", "2026-03-01T15:30"],
    ]) {
      await page.getByLabel(label, { exact: true }).fill(value);
      await page.waitForURL(new RegExp(`${label.toLowerCase()}=`));
    }
    await expect.poll(() => page.locator("tbody tr").count()).toBe(1);
    await follow(page, /job at-8/);
    await page.waitForURL(new RegExp(idOf("at-8")));
  });

  test("a narrow list can be sorted, and says when a time is half filled in", async () => {
    const at = (hour) => ({ startedAt: Date.UTC(2026, 1, 1, hour), attributes: { "user.id": "user-3" } });
    await server.post(protobuf([1, 5].flatMap((hour) => traceOf(`hour-${hour}`, at(hour)))));
    await server.settled();
    const page = await open("/traces?user=user-3", { viewport: { width: 390, height: 900 } });
    await page.getByRole("button", { name: "Filters" }).first().click();
    await page.getByLabel("Order").selectOption("Oldest first");
    await expect.poll(() => page.locator("tbody tr").first().innerText()).toContain("job hour-1");
    await page.getByLabel("From", { exact: true }).pressSequentially("03012026");
    await sees(page, "Needs date and time");
  });

  test("a filter keeps a space that was typed before a pause", async () => {
    const page = await open("/traces");
    const field = page.getByLabel("User", { exact: true });
    await field.pressSequentially("Acme ");
    await page.waitForURL(/user=Acme/);
    await field.pressSequentially("Corp");
    expect(await field.inputValue()).toBe("Acme Corp");
  });
});
