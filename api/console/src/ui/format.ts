import type { Cost } from "../api/types.ts";

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const relative = new Intl.RelativeTimeFormat("en", { style: "narrow" });
const UNITS = [
  ["day", 86_400],
  ["hour", 3_600],
  ["minute", 60],
] as const;

export const count = (amount: number) => amount.toLocaleString("en");
export const roughly = (amount: number) => compact.format(amount);
export const plural = (amount: number, noun: string) => `${count(amount)} ${noun}${amount === 1 ? "" : "s"}`;
export const words = (name: string) => name.replaceAll("_", " ");
export const revision = (id: string) => id.slice(0, 8);

export function dollars(micro: number): string {
  const digits = micro > 0 && micro < 100_000 ? 4 : 2;
  return `$${(micro / 1e6).toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits })}`;
}

/** A call without a price is never shown as free. */
export function cost({ microUsd, unpricedCalls }: Cost): string {
  if (unpricedCalls === 0) return dollars(microUsd);
  return microUsd === 0 ? "unpriced" : `≥ ${dollars(microUsd)}`;
}

export function bytes(size: number): string {
  if (size < 1_000) return `${size} B`;
  return size < 1e6 ? `${(size / 1e3).toFixed(1)} kB` : `${(size / 1e6).toFixed(1)} MB`;
}

export function duration(millis: number): string {
  const seconds = Math.round(millis / 1_000);
  if (seconds < 60) return millis < 1_000 ? `${Math.round(millis)} ms` : `${seconds} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h${minutes % 60 ? ` ${minutes % 60} min` : ""}`;
}

export function fromNow(instant: string): string {
  const seconds = (Date.parse(instant) - Date.now()) / 1_000;
  const unit = UNITS.find(([, size]) => Math.abs(seconds) >= size);
  if (unit) return relative.format(Math.round(seconds / unit[1]), unit[0]);
  return seconds > 1 ? relative.format(Math.round(seconds), "second") : "just now";
}

export function localTime(instant: string): string {
  return new Date(instant).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
}

const UNSEEN = /(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Cs}\p{Default_Ignorable_Code_Point}\u2800]/u;
const EMOJI_STYLE = /(?<=\p{Extended_Pictographic})[\uFE0E-\uFE0F]/u;
const HIDDEN = new RegExp(`(?!${EMOJI_STYLE.source})${UNSEEN.source}`, "gu");

const spelt = (hidden: string) => `<U+${(hidden.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}>`;

/** Spells out the characters that a reader would not see, or that reorder what they see. */
export const exact = (text: string) => text.replace(HIDDEN, spelt);

/** Also those that only look like a space: after one, a shell takes `#` for a letter and runs the rest of the line. */
export const exactCode = (text: string) => exact(text).replace(/(?! )\p{Zs}/gu, spelt);

/** The address, if it is a whole one that only leads to a page. */
export function webAddress(text: string): string | undefined {
  const url = URL.parse(text);
  return url && ["http:", "https:"].includes(url.protocol) ? url.href : undefined;
}
