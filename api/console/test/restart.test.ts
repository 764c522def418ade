import assert from "node:assert/strict";
import { api, browse, given, see } from "./browser.ts";

browse(
  "a transcript goes on after the server is killed in mid-answer",
  `sessions/${given("session")}`,
  async (page) => {
    page.setDefaultTimeout(110_000);
    await see(page.getByRole("status"), "live");
    await api(`/sessions/${given("session")}/messages`, { text: "Again" });
    await see(page.locator(".draft"), "Second");
    console.log("Kill the server.");
    await see(page, "reconnecting");
    console.log("Start the server.");
    await see(page.getByRole("status"), "live");
    await page.locator(".entry.ending").nth(1).waitFor();
    assert.deepEqual(await page.locator(".entry.user, .entry.agent").allInnerTexts(), [
      "Begin",
      "First answer.",
      "Again",
      "Second answer, in full.",
    ]);
  },
);
