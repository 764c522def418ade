import { createParser } from "eventsource-parser";
import { useEffect, useState } from "preact/hooks";
import { Problem, request } from "./client.ts";

export type Link = "connecting" | "live" | "reconnecting" | "interrupted";

interface Sequenced {
  sequence: number;
  live?: boolean;
}

/** It says itself which events its route sends. */
type Taker = (events: never[]) => void;

const PAUSE = 1_000;
/** More than two heartbeats. A phone that changes networks is told of no broken connection. */
const LONGEST_SILENCE = 40_000;

/** Follows an event stream, and hands on each stored event once. `take` must keep its identity. */
export function useStream(route: string, take: Taker): Link {
  const [link, setLink] = useState<Link>("connecting");
  useEffect(() => {
    const ending = new AbortController();
    void follow(route, take, setLink, ending.signal);
    return () => ending.abort();
  }, [route, take]);
  return link;
}

async function follow(route: string, take: Taker, report: (link: Link) => void, ended: AbortSignal): Promise<void> {
  let last = 0;
  const isNew = (event: Sequenced) => {
    if (event.live) return event.sequence === last;
    if (event.sequence <= last) return false;
    last = event.sequence;
    return true;
  };
  while (!ended.aborted) {
    const attempt = new AbortController();
    const signal = AbortSignal.any([ended, attempt.signal]);
    // A browser allows six connections to a server, which tabs in the background must not use up.
    document.addEventListener("visibilitychange", () => attempt.abort(), { signal });
    try {
      if (!document.hidden) {
        const response = await request(`${route}?afterSequence=${last}`, { signal });
        report("live");
        await read(response, attempt, (events) => take((events as Sequenced[]).filter(isNew) as never[]));
      }
    } catch (error) {
      if (error instanceof Problem && error.status >= 400 && error.status < 500) return report("interrupted");
    } finally {
      attempt.abort();
    }
    report("reconnecting");
    await new Promise((resolve) => setTimeout(resolve, PAUSE));
  }
}

async function read(response: Response, attempt: AbortController, take: (events: unknown[]) => void): Promise<void> {
  const events: unknown[] = [];
  const parser = createParser({ onEvent: ({ data }) => events.push(JSON.parse(data)) });
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  while (reader) {
    const silence = setTimeout(() => attempt.abort(), LONGEST_SILENCE);
    const { done, value } = await reader.read().finally(() => clearTimeout(silence));
    if (done) return;
    parser.feed(value);
    if (events.length > 0) take(events.splice(0));
  }
}
