import assert from "node:assert/strict";
import { api, browse, given, see, visit } from "./browser.ts";

browse("a long transcript opens at its end, and holds only what is near the view", "grants", async (page) => {
  const { lastSequence } = await api<{ lastSequence: number }>(`/sessions/${given("session")}`);
  assert.ok(lastSequence >= 10_000);
  for (let round = 0; round < 3; round++) {
    await visit(page, "grants");
    await see(page, "Audit trail");
    const millis = await page.evaluate(async (id) => {
      const began = performance.now();
      location.hash = `#/sessions/${id}`;
      while (!document.querySelector(".entry.ending")) await new Promise(requestAnimationFrame);
      return performance.now() - began;
    }, given("session"));
    console.log(`${lastSequence} events opened in ${Math.round(millis)} ms.`);
  }
  const transcript = page.getByRole("region", { name: "Transcript" });
  const frames = await transcript.evaluate(async (scroller) => {
    const times = [await new Promise(requestAnimationFrame)];
    while (times.length < 300) {
      scroller.scrollTop -= 120;
      times.push(await new Promise(requestAnimationFrame));
    }
    return times.slice(1).map((time, index) => time - (times[index] ?? 0));
  });
  frames.sort((one, other) => one - other);
  console.log(
    `Scrolling took ${frames[150]?.toFixed(0) ?? ""} ms a frame, and at the 95th percentile ${frames[285]?.toFixed(0) ?? ""}.`,
  );
  assert.ok((await page.locator(".entry").count()) < 300);
  await transcript.evaluate((scroller) => scroller.scrollTo({ top: -scroller.scrollHeight }));
  await see(transcript, "File them all");
  await page.getByRole("searchbox").fill("bug-1234");
  await see(transcript, "bug-1234");
});
