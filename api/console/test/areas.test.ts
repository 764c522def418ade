import assert from "node:assert/strict";
import { api, browse, cardOf, follow, given, press, rowOf, see, submit, visit } from "./browser.ts";

browse("a session is steered, stopped, resumed and forked", "sessions", async (page) => {
  await press(page, "New session");
  await submit(page, "Start", { Task: "Take your time", Role: given("slowRole") });
  await see(page.locator(".draft"), "Thinking");
  await page.getByLabel("Message").fill("Be brief");
  await press(page, "Steer");
  await see(page, "reads it before its next answer");
  await press(page, "Stop");
  await see(page, "stopped");
  await page.getByPlaceholder("Resume with a message").fill("Go on");
  await page.keyboard.press("Control+Enter");
  await see(page, "Resumed.");
  await see(page, "completed");
  const temporal = await page.getByRole("link", { name: "Temporal" }).getAttribute("href");
  assert.match(temporal ?? "", /^http:\/\/127\.0\.0\.1:\d+\/namespaces\/default\/workflows\/session%2Fweb-\w+$/);
  await press(page, "Fork");
  await submit(page, "Fork");
  await see(page, "Forked from");
  await see(page, "Resumed.");
  await press(page, "Delete");
  await submit(page, "Delete");
  await see(page, "New session");
});

browse("a failover, its breaker, children and spending are shown", `sessions/${given("parent")}`, async (page) => {
  await see(page, "failover");
  await follow(page, "Children");
  await see(page, "Count the files");
  await visit(page, "breakers");
  const breaker = rowOf(page, given("limited"));
  await see(breaker, /in \dh/);
  await press(breaker, "Reset");
  await see(breaker, "closed");
  await follow(page, "Spending");
  await see(page.getByRole("region", { name: "By runtime" }), "native:chat/priced");
  await page
    .getByRole("img", { name: /^\d{4}-\d\d-\d\d: .*\$/ })
    .first()
    .waitFor();
  await follow(page, "Budgets");
  await see(page.getByRole("region", { name: given("parentRole") }), /^[1-9]\d* calls? today$/);
  await follow(page, "Prefix");
  await page.getByLabel("Role").fill(given("hostileRole"));
  await press(page, "Measure");
  await see(page, "MCP servers");
  assert.ok((await page.locator(".stacked i").count()) >= 3);
});

browse("a plan is drawn and approved, and a schedule is paused and fired", "plans", async (page) => {
  await press(page, "New plan");
  await submit(page, "Plan", { Goal: "Ship the widget", Role: given("plannerRole") });
  await page.getByRole("button", { name: "task-3" }).click();
  await see(page, "Make part 3");
  await press(cardOf(page, "task-3"), "Approve");
  await see(page.getByRole("button", { name: "task-2" }), "succeeded");
  await see(page.getByRole("button", { name: "task-3" }), "waiting");
  await press(cardOf(page, "Make part 3").filter({ hasNotText: "Part 2" }), "Approve");
  await see(page.getByRole("button", { name: "task-3" }), "succeeded");
  await visit(page, "schedules");
  const schedule = rowOf(page, given("scenario"));
  await press(schedule, "Pause");
  await see(schedule, "paused");
  await press(schedule, "Run now");
  await follow(schedule, given("scenario"));
  await follow(page, "run/");
  await cardOf(page, "Ship").waitFor();
  await press(page, "Stop");
  await see(page, "Retry");
});

browse("the brain is browsed, and a project is pinned and rolled back", "skills", async (page) => {
  await press(rowOf(page, given("skill")), "Install");
  await submit(page, "Install", { Project: given("project") });
  await see(page, `Remove from ${given("project")}`);
  await follow(page, "Revisions");
  await follow(page, given("skill"));
  await see(page.locator(".added"), `+${given("project")}`);
  await visit(page, "projects");
  const project = rowOf(page, given("project"));
  const revision = async () => (await api<{ revision: string }>(`/projects/${given("project")}`)).revision;
  await press(project, "Pin");
  await submit(page, "Pin");
  await see(project, "pinned");
  const before = await revision();
  await press(project, "Roll back");
  await submit(page, "Roll back");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  assert.notEqual(await revision(), before);
  await press(project, "Follow");
  await see(project, "follows the head");
  await follow(page, "Knowledge");
  await follow(page, "deploys");
  await see(page, "Never on a Friday");
  await visit(page, "mcp");
  await follow(page, "tracker");
  await see(page, "mcp__tracker__");
});
