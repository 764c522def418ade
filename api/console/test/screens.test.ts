import { api, browse, given, press, see, visit } from "./browser.ts";
import { photograph } from "./pictures.ts";

const LISTS =
  "approvals grants audit sessions runs plans scenarios schedules usage budgets breakers prefix projects revisions skills knowledge mcp improvements scorecards";

async function newest(list: string): Promise<string> {
  return (await api<{ items: { id: string }[] }>(list)).items[0]?.id ?? "";
}

browse("every page fits a desktop and a phone", "", async (page) => {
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
    await photograph(page, name);
  }
});
