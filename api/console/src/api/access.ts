import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Identity, Level } from "./types.ts";

const LEVELS: Level[] = ["viewer", "approver", "operator"];

/** Whose token unlocked the page, once that is known. */
export const Me = createContext<Identity | undefined>(undefined);

/** Why the token may not do what needs this level, if it may not. The server refuses it either way. */
export function useRefusal(needed: Level): string | undefined {
  const me = useContext(Me);
  return me && LEVELS.indexOf(me.level) < LEVELS.indexOf(needed)
    ? `This needs an ${needed}'s token. Yours has the level ${me.level}.`
    : undefined;
}
