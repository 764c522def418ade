import assert from "node:assert/strict";
import { api, browse, given, press, see, visit } from "./browser.ts";

const LISTS =
  "approvals grants audit sessions runs plans scenarios schedules usage budgets breakers prefix projects revisions skills knowledge mcp";
const SCREENS = { desktop: { width: 1280, height: 800 }, phone: { width: 390, height: 800 } };

async function newest(list: string): Promise<string> {
  return (await api<{ items: { id: string }[] }>(list)).items[0]?.id ?? "";
}

browse("every page fits a desktop and a phone, and leaves its pictures in target/screenshots", "", async (page) => {
  const pages = {
    ...Object.fromEntries(LISTS.split(" ").map((list) => [list, list])),
    session: `sessions/${given("worker")}`,
    failover: `sessions/${given("parent")}`,
    run: `runs/${await newest("/runs")}`,
    plan: `plans/${await newest("/plans")}`,
    revision: `revisions/${await newest("/brain/revisions")}`,
  };
  for (const [name, address] of Object.entries(pages)) {
    await visit(page, address);
    if (name === "prefix") {
      await page.getByLabel("Role").fill(given("hostileRole"));
      await press(page, "Measure");
      await see(page, "On the wire");
    }
    await page.waitForFunction(() => document.querySelector("main h1") && !document.querySelector(".loading"));
    for (const [screen, size] of Object.entries(SCREENS)) {
      await page.setViewportSize(size);
      for (const colorScheme of ["light", "dark"] as const) {
        await page.emulateMedia({ colorScheme });
        await page.screenshot({ path: `../target/screenshots/${name}-${screen}-${colorScheme}.png` });
      }
      const overflow = await page.locator("main").evaluate((main) => main.scrollWidth - main.clientWidth);
      assert.equal(overflow, 0, `${name} is wider than a ${screen}`);
    }
  }
});
