import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";
import { chromium, type Locator, type Page } from "playwright-core";

/** What ConsoleTest has prepared: `url`, `token`, and the names of what each test works on. */
export function given(name: string): string {
  const value = (JSON.parse(process.env.CONSOLE_WORLD ?? "{}") as Record<string, string>)[name];
  assert.ok(value, `${name} is not given. Run these tests with ./dev accept console.`);
  return value;
}

const browser = await chromium.launch({
  executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
  args: [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ],
});
after(() => browser.close());

export async function api<T>(route: string, body?: object): Promise<T> {
  const response = await fetch(`${given("url")}/api/v1${route}`, {
    headers: { Authorization: `Bearer ${given("token")}`, "Content-Type": "application/json" },
    ...(body && { method: "POST", body: JSON.stringify(body) }),
  });
  assert.ok(response.ok, `${route}: ${await response.clone().text()}`);
  return (await response.json()) as T;
}

/**
 * Tests in a fresh profile, with the console unlocked at `start` if that is given. Every test also shows that the page
 * asked no other server, broke no rule of its policy, threw nothing and stored nothing.
 */
export function browse(name: string, start: string | undefined, steps: (page: Page) => Promise<void>): void {
  test(name, async () => {
    await using context = await browser.newContext({ viewport: { width: 1280, height: 800 } });
    context.setDefaultTimeout(30_000);
    const page = await context.newPage();
    const faults: string[] = [];
    const isOurs = (url: string) => url.startsWith(`${given("url")}/`) || url.startsWith("file:");
    context.on("request", (request) => isOurs(request.url()) || faults.push(request.url()));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Content Security|Trusted/i.test(message.text()) && faults.push(message.text()));
    try {
      if (start !== undefined) {
        const { code } = await api<{ code: string }>("/console/codes", {});
        await page.goto(`${given("url")}/#code=${code}&page=${start}`);
        await page.getByRole("navigation", { name: "Areas" }).waitFor();
      }
      await steps(page);
    } catch (error) {
      throw new Error(`${faults.join("\n")}\nThe page shows:\n${await page.locator("body").innerText()}`, {
        cause: error,
      });
    }
    assert.deepEqual(faults, []);
    assert.deepEqual(await context.storageState({ indexedDB: true }), { cookies: [], origins: [] });
    assert.equal(await page.evaluate(() => sessionStorage.length), 0);
  });
}

export async function visit(page: Page, address: string): Promise<void> {
  await page.evaluate((hash) => void (location.hash = hash), `#/${address}`);
}

export const see = (place: Page | Locator, text: string | RegExp) => place.getByText(text).first().waitFor();
export const press = (place: Page | Locator, name: string) => place.getByRole("button", { name, exact: true }).click();
export const follow = (place: Page | Locator, name: string) => place.getByRole("link", { name }).first().click();
export const rowOf = (page: Page, hasText: string) => page.getByRole("row").filter({ hasText });
export const cardOf = (page: Page, hasText: string) => page.getByRole("article").filter({ hasText });

/** Fills in the dialog that is open, by its labels, and presses its button. */
export async function submit(page: Page, button: string, values: Record<string, string> = {}): Promise<void> {
  const dialog = page.getByRole("dialog");
  for (const [label, value] of Object.entries(values)) await dialog.getByLabel(label).fill(value);
  await press(dialog, button);
}
