import { useEffect } from "preact/hooks";
import { AREAS } from "./pages.tsx";
import { go } from "./ui/route.ts";

/** No single key decides a card. */
export const SHORTCUTS = {
  "g, then i s r u b": "Inbox, Sessions, Runs, Usage, Brain",
  "j, k": "Next or previous row or card",
  "/": "Search",
  "Ctrl+Enter": "Send what you have typed",
  Esc: "Close a dialog",
  "?": "This list",
};

function step(by: number): void {
  const rows = [...document.querySelectorAll<HTMLElement>("main .card, main .table td:first-child > a")];
  const at = rows.findIndex((row) => row.contains(document.activeElement));
  rows[Math.max(0, at + by)]?.focus();
}

export function useShortcuts(showHelp: (shown: boolean) => void): void {
  useEffect(() => {
    let previous = "";
    const listen = (event: KeyboardEvent) => {
      const typing = event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
      if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
      const area = previous === "g" && AREAS.find(({ name }) => name[0]?.toLowerCase() === event.key);
      previous = event.key;
      if (area) go(`#/${area.views[0].segment}`);
      else if (event.key === "j" || event.key === "k") step(event.key === "j" ? 1 : -1);
      else if (event.key === "/") document.querySelector<HTMLElement>("input[type=search]")?.focus();
      else if (event.key === "?") showHelp(true);
      else return;
      event.preventDefault();
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, [showHelp]);
}
