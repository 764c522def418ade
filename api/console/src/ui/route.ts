import { Cell } from "./cell.ts";

/** The address after the `#`. Moving within the page keeps the token, which loading another would lose. */
export const address = new Cell(location.hash);
addEventListener("hashchange", () => address.set(location.hash));

export function segments(hash: string): string[] {
  try {
    return hash.split("/").slice(1).filter(Boolean).map(decodeURIComponent);
  } catch {
    return [];
  }
}

export function go(hash: string): void {
  location.hash = hash;
}
