import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import { api, browse, cardOf, follow, given, press, rowOf, see, submit, visit } from "./browser.ts";

browse("the token unlocks it, and a refresh locks it again", undefined, async (page) => {
  const served = await page.goto(given("url"));
  assert.match(served?.headers()["content-security-policy"] ?? "", /^default-src 'none'; script-src 'self';/);
  await page.getByLabel("API token").fill("wrong");
  await press(page, "Unlock");
  await see(page, "not Reeve's API token");
  await page.getByLabel("API token").fill(` ${given("token")} `);
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Inbox" }).waitFor();
  await page.reload();
  await see(page, "Unlock Reeve");
});

browse("what reeve open gives the browser unlocks it once", undefined, async (page) => {
  await page.goto(given("opened"), { waitUntil: "commit" });
  await see(page, "By role");
  assert.equal(page.url(), `${given("url")}/#/usage`);
  const { code } = await api<{ code: string }>("/console/codes", {});
  await page.goto(`${given("url")}/#code=${code}&page=grants`);
  await see(page, "Audit trail");
  assert.equal(page.url(), `${given("url")}/#/grants`);
  await press(page, "Lock");
  await see(page, "Unlock Reeve");
  await page.goto(given("link"));
  await see(page, "has been used or has expired");
});

browse("cards are approved with a scope, denied with a reason and answered", "approvals", async (page) => {
  const edit = cardOf(page, given("worker"));
  await see(edit.locator(".added"), "+const RATE = 0.2;");
  await see(edit.locator(".removed"), "-const RATE = 0.19;");
  await see(edit, "1 waiter");
  await edit.getByLabel("Scope").selectOption("session");
  await press(edit, "Approve");

  const command = cardOf(page, given("worker")).filter({ hasText: "git push --force origin <U+202E>main" });
  await command.waitFor();
  await visit(page, `sessions/${given("worker")}`);
  const long = page.getByRole("region", { name: "Transcript" }).getByRole("article");
  await see(long, "echo<U+00A0>done");
  const top = async (place: Locator) => Math.round((await place.boundingBox())?.y ?? NaN);
  assert.equal(await top(long), await top(page.getByRole("region", { name: "Transcript" })), "It opens at its start.");
  await long.getByLabel("Reason").fill("Never force a push");
  await press(long, "Deny");
  await see(page.locator(".entry.call", { hasText: "git push" }), "denied");
  await follow(page, "Inbox");

  const question = cardOf(page, given("worker")).filter({ hasText: "Which release" });
  await press(question, "2.4");
  await press(question, "Answer");
  await question.waitFor({ state: "detached" });

  await follow(page, "Audit trail");
  await see(rowOf(page, "Never force a push"), "operator");
  await follow(page, "Grants");
  await press(rowOf(page, given("worker")), "Revoke");
  await rowOf(page, given("worker")).waitFor({ state: "detached" });

  await visit(page, `sessions/${given("worker")}`);
  await see(page, "completed");
  await see(page.locator(".entry.call", { hasText: "git push" }), "denied");
  assert.equal(await page.locator(".entry.call").count(), 3);
  await follow(page, "Changes");
  await see(page.locator(".added"), "+const RATE = 0.2;");
});

browse("a session is started, and hostile output stays text", "sessions", async (page) => {
  await press(page, "New session");
  await submit(page, "Start", { Task: "Summarise <b>the page</b> 100%", Role: given("hostileRole") });
  await see(page, "completed");
  const transcript = page.getByRole("region", { name: "Transcript" });
  await transcript.locator("summary").click();
  await see(transcript, "Verdict: allow");
  await see(transcript, "<script>document.title = 'taken'</script>");
  await see(transcript, "[image not loaded: pixel]");
  assert.equal(await transcript.locator("strong").innerText(), "bold");
  assert.equal(await transcript.locator("img, script, iframe, style, svg, form, b").count(), 0);
  const links = await transcript.getByRole("link").evaluateAll((all) => all.map((link) => link.getAttribute("href")));
  assert.deepEqual(links, [`${given("elsewhere")}/page`]);

  await follow(page, "Artifacts");
  await see(rowOf(page, "blob.bin"), "binary");
  assert.equal(await rowOf(page, "blob.bin").getByRole("button", { name: "View" }).count(), 0);
  await press(rowOf(page, "page.html"), "View");
  await see(page.getByRole("dialog"), "<h1>Report</h1>");
  await page.keyboard.press("Escape");

  await visit(page, "sessions");
  await page.getByRole("searchbox").fill("THE PAGE</b> 100%");
  await page.waitForFunction(() => document.querySelectorAll("tbody tr").length === 1);
  await see(page, "Summarise <b>the page</b>");
});

browse("a list is loading, fails and is tried again, has pages, and is empty", "grants", async (page) => {
  // A tab in the background reads nothing again by itself, so only the button can end the error.
  await page.evaluate(() => void Object.defineProperty(document, "hidden", { value: true }));
  const release = Promise.withResolvers<undefined>();
  await page.route("**/sessions?*", (route) => release.promise.then(() => route.abort()), { times: 1 });
  await page.keyboard.type("gs");
  await see(page, "Loading…");
  // One item a page, from the real server.
  const { items } = await api<{ items: { id: string }[] }>(`/sessions?query=${given("pair")}`);
  release.resolve(undefined);
  await see(page.getByRole("alert"), "Reeve does not answer.");
  await page.route("**/sessions?*", (route) =>
    route.continue({ url: route.request().url().replace("limit=50", "limit=1") }),
  );
  await press(page, "Try again");
  await see(page, "Next page");
  await page.keyboard.press("/");
  await Promise.all([page.waitForResponse(/query=.+limit/), page.keyboard.insertText(given("pair"))]);
  await see(page, items[0]?.id ?? "?");
  await press(page, "Next page");
  await see(page, items[1]?.id ?? "?");
  await see(page, "End of the list");
  await page.getByRole("searchbox").fill("_%_%_%_%x%x%x%x");
  await see(page, "No session matches.");
});

browse("a stream that breaks says so, and shows no stored event twice", "grants", async (page) => {
  const { items } = await api<{ items: { id: string; lastSequence: number }[] }>(`/sessions?query=${given("pair")}`);
  const id = items[0]?.id ?? "";
  const stored = (await api<{ items: object[] }>(`/sessions/${id}/journal`)).items;
  const body = [...stored, ...stored].map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
  const release = Promise.withResolvers<undefined>();
  await page.route("**/events?*", (route) => release.promise.then(() => route.continue()));
  await page.route("**/events?*", (route) => route.fulfill({ body }), { times: 1 });
  const again = page.waitForRequest(`**/events?afterSequence=${stored.length}`);
  await visit(page, `sessions/${id}`);
  await see(page, "reconnecting");
  await again;
  release.resolve(undefined);
  await see(page.getByRole("status"), "live");
  assert.equal(await page.locator(".entry.user").count(), 1);
});

browse("a run's graph moves as its steps do", "scenarios", async (page) => {
  await press(rowOf(page, given("scenario")), "Run");
  await submit(page, "Start", { version: "2.4" });
  const graph = page.getByRole("group", { name: "Graph" });
  await see(graph.getByRole("button", { name: "review" }), "waiting");
  await press(cardOf(page, "Ship 2.4?"), "Approve");
  await see(graph.getByRole("button", { name: "publish" }), "succeeded");
});
