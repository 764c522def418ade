import assert from "node:assert/strict";
import type { Page } from "playwright-core";

const SCREENS = { phone: { width: 390, height: 800 }, desktop: { width: 1280, height: 800 } };

/** Checks that the page fits each screen, and leaves its pictures in target/screenshots. */
export async function photograph(page: Page, name: string): Promise<void> {
  await page.waitForFunction(() => document.querySelector("main h1") && !document.querySelector(".loading"));
  for (const [screen, size] of Object.entries(SCREENS)) {
    await page.setViewportSize(size);
    for (const colorScheme of ["dark", "light"] as const) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: `../target/screenshots/${name}-${screen}-${colorScheme}.png` });
    }
    const overflow = await page.locator("main").evaluate((main) => main.scrollWidth - main.clientWidth);
    assert.equal(overflow, 0, `${name} is wider than a ${screen}`);
  }
}
