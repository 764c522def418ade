import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { browse, given, press, see, visit } from "./browser.ts";

async function unlockAs(page: Page, level: string): Promise<void> {
  await page.goto(given("url"));
  await page.getByLabel("API token").fill(given(level));
  await page.keyboard.press("Enter");
  await see(page, `(${level})`);
}

browse("a viewer reads every page but the MCP servers', and is told what is not theirs", undefined, async (page) => {
  const refused = new Set<string>();
  page.on("response", (response) => response.status() === 403 && refused.add(new URL(response.url()).pathname));
  await unlockAs(page, "viewer");
  const areas = await page.getByRole("navigation", { name: "Areas" }).getByRole("link").all();
  for (const area of areas) {
    await area.click();
    await page.locator("[aria-current=page]").and(area).waitFor();
    for (const view of await page.getByRole("main").getByRole("navigation").getByRole("link").all()) {
      await view.click();
      await page.locator("[aria-current=page]").and(view).waitFor();
    }
  }
  await visit(page, "mcp");
  await see(page, "This needs an operator's token");

  await visit(page, `sessions/${given("session")}`);
  await see(page.getByRole("article"), "This needs an approver's token");
  assert.equal(await page.getByRole("button", { name: "Approve" }).count(), 0);
  assert.ok(await page.getByLabel("Message").isDisabled());
  await press(page, "Stop");
  await see(page, "This needs an operator's token. Yours has the level viewer.");
  await Promise.all([page.waitForEvent("download"), press(page, "Export")]);
  assert.deepEqual([...refused], ["/api/v1/mcp/servers"]);
});

browse("an approver decides under their name, until their token is revoked", undefined, async (page) => {
  await unlockAs(page, "approver");
  await visit(page, `approvals/${given("card")}`);
  await page.getByLabel("Scope").waitFor();
  assert.deepEqual(await page.getByLabel("Scope").getByRole("option").allInnerTexts(), ["Once", "For the session"]);
  await press(page, "Approve");
  await see(page.getByRole("article"), `by ${given("approverName")}`);

  await fetch(`${given("url")}/api/v1/tokens/${given("approverName")}`, {
    method: "DELETE",
    headers: { Authorization: `Bearer ${given("token")}` },
  });
  await see(page, "Unlock Reeve");
});
