import { useCallback, useEffect, useState } from "preact/hooks";
import { useCell } from "../ui/cell.ts";
import { changes, explain, request } from "./client.ts";

/** With both, the data is what was last read before the error. With neither, it is loading. */
export interface Query<T> {
  data?: T | undefined;
  error?: string | undefined;
  retry: () => void;
}

export interface Reading<T> {
  /** Milliseconds between readings, while the tab is visible. */
  every?: number | undefined;
  evenIfHidden?: boolean;
  /** It is read again when this changes. By default that is after each change that this page asks for. */
  version?: number;
  /** It must keep its identity between renderings. */
  parse?: (response: Response) => Promise<T>;
}

export const LIVE = 2_000;
export const CALM = 10_000;

export const asText = (response: Response) => response.text();

export function useQuery<T>(route: string, { every, evenIfHidden, version, parse }: Reading<T> = {}): Query<T> {
  const [state, setState] = useState<{ route: string; data?: T | undefined; error?: string }>({ route });
  const [attempt, setAttempt] = useState(0);
  const changed = useCell(changes);
  const cause = version ?? changed;

  useEffect(() => {
    const ending = new AbortController();
    const { signal } = ending;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const read = async () => {
      try {
        const response = await request(route, { signal });
        const data = parse ? await parse(response) : ((await response.json()) as T);
        if (!signal.aborted) setState({ route, data });
      } catch (error) {
        if (signal.aborted) return;
        setState((old) => ({ route, data: old.route === route ? old.data : undefined, error: explain(error) }));
      }
      if (every && !signal.aborted) timer = setTimeout(readIfSeen, every);
    };
    const readIfSeen = () => {
      if (evenIfHidden || !document.hidden) void read();
      else document.addEventListener("visibilitychange", readIfSeen, { once: true, signal });
    };
    void read();
    return () => {
      ending.abort();
      clearTimeout(timer);
    };
  }, [route, every, evenIfHidden, parse, cause, attempt]);

  const retry = useCallback(() => {
    setState((old) => ({ route: old.route, data: old.data }));
    setAttempt((count) => count + 1);
  }, []);
  return state.route === route ? { data: state.data, error: state.error, retry } : { retry };
}
