import { Cell } from "../ui/cell.ts";

/** The only place that holds the token, so a refresh locks the console. */
export const token = new Cell<string | undefined>(undefined);

/** Counts the changes that this page has asked for. What is on show is read again after each. */
export const changes = new Cell(0);

/** The status is 0 when no answer came. */
export class Problem extends Error {
  readonly status: number;

  constructor(status: number, detail: string) {
    super(detail);
    this.status = status;
  }
}

export function explain(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Fills a route or an address with values that stay one segment each. */
export function path(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw({ raw: parts }, ...values.map(encodeURIComponent));
}

/** Adds the parameters that have a value. */
export function withQuery(route: string, parameters: Record<string, string | number | undefined>): string {
  const query = new URLSearchParams(
    Object.entries(parameters).flatMap(([name, value]) => (value ? [[name, String(value)]] : [])),
  ).toString();
  return query ? route + (route.includes("?") ? "&" : "?") + query : route;
}

export async function answerTo(url: string, init: RequestInit): Promise<Response> {
  const response = await fetch(url, { cache: "no-store", credentials: "omit", ...init }).catch(() => {
    throw new Problem(0, "Reeve does not answer.");
  });
  if (!response.ok) {
    const problem = (await response.json().catch(() => ({}))) as { detail?: string };
    throw new Problem(response.status, problem.detail ?? `Reeve answered with HTTP ${response.status}.`);
  }
  return response;
}

export async function request(route: string, init: RequestInit = {}): Promise<Response> {
  const headers = new Headers(init.headers);
  headers.set("Authorization", `Bearer ${token.get() ?? ""}`);
  try {
    return await answerTo(`api/v1${route}`, { ...init, headers });
  } catch (error) {
    if (error instanceof Problem && error.status === 401) token.set(undefined);
    throw error;
  }
}

async function change<T>(route: string, init: RequestInit): Promise<T> {
  try {
    const text = await (await request(route, init)).text();
    return (text ? JSON.parse(text) : undefined) as T;
  } finally {
    changes.set(changes.get() + 1);
  }
}

const unanswered = new Map<string, string>();

export function randomId(bytes: number): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) => byte.toString(16).padStart(2, "0")).join(
    "",
  );
}

/** A request that is repeated after it got no answer keeps its key, so that it cannot count twice. */
export async function post<T = unknown>(route: string, content: object = {}): Promise<T> {
  const body = JSON.stringify(content);
  const key = unanswered.get(route + body) ?? randomId(16);
  unanswered.set(route + body, key);
  const headers = { "Content-Type": "application/json", "Idempotency-Key": key };
  const answer = await change<T>(route, { method: "POST", headers, body });
  unanswered.delete(route + body);
  return answer;
}

export function remove(route: string): Promise<unknown> {
  return change(route, { method: "DELETE" });
}

/** Saves what a route gives as a file, which the browser never renders. */
export async function download(route: string, name: string): Promise<void> {
  const bytes = new Blob([await (await request(route)).blob()], { type: "application/octet-stream" });
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(bytes), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
