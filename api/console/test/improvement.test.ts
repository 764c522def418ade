import { browse, cardOf, follow, given, press, rowOf, see, submit, visit } from "./browser.ts";
import { photograph } from "./pictures.ts";

const wish = () => ({
  Goal: "Waste less seed",
  Evidence: given("evidence"),
  Project: given("project"),
  Role: given("role"),
});

browse("an improvement is started and cancelled, and another is watched until it is promoted", "", async (page) => {
  page.setDefaultTimeout(90_000);
  const start = async () => {
    await visit(page, "improvements");
    await press(page, "New improvement");
    await page.getByLabel("Change nothing but one skill").check();
    await submit(page, "Start", wish());
  };
  await start();
  await press(page, "Cancel");
  await see(page, "cancelled");

  await start();
  const card = cardOf(page, "Sow thinly.");
  await see(card.locator(".added"), "+Sow thinly.");
  await press(card, "Approve");
  await see(page, /^promoted$/);
  await photograph(page, "improvement");
  await visit(page, "scorecards");
  await rowOf(page, "promote").getByRole("link").first().click();
  await see(page, "2 won, 0 lost");
  await photograph(page, "scorecard");
});

browse("a skill is published, read and installed", "marketplace", async (page) => {
  await press(page, "Publish");
  await submit(page, "Publish", { Path: `skills/${given("skill")}`, Description: "Sows thinly" });
  await follow(page, given("skill"));
  await see(page, "Sow thinly.");
  await photograph(page, "item");
  await press(page, "Install");
  await submit(page, "Install", { Project: given("otherProject") });
  await press(rowOf(page, "inactive"), "Activate");
  await see(page.locator(".toast"), /canary/i);
  await photograph(page, "marketplace");
});
