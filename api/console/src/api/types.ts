/** What several pages read. A field without a value is left out by the server. */

export interface Page<T> {
  items: T[];
  next?: string | null;
}

export interface Cost {
  calls: number;
  microUsd: number;
  unpricedCalls: number;
}

export interface Usage extends Cost {
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
}

export type Level = "viewer" | "approver" | "operator";

export interface Identity {
  name: string;
  level: Level;
}

export interface Status {
  version: string;
  temporalUi?: string;
  temporalNamespace: string;
  sessions: { running: number; waiting: number };
  pendingApprovals: number;
  pausedSince?: string;
}

export interface Session {
  id: string;
  title?: string;
  role: string;
  runtime?: string;
  project?: string;
  parent?: string;
  forkedFrom?: string;
  status: "idle" | "running" | "waiting";
  turn: number;
  approvalId?: string;
  waitingReason?: string;
  waitingUntil?: string;
  usage: Usage;
  lastSequence: number;
  updatedAt: string;
}

export interface Approval {
  id: string;
  kind: string;
  version: number;
  status: "pending" | "approved" | "denied" | "expired" | "withdrawn";
  subject: string;
  scenario?: string;
  choices: string[];
  reason: string;
  capabilities: string[];
  waiters: { owner: string; project?: string }[];
  createdAt: string;
  expiresAt?: string;
  decision?: { by: string; at: string; scope: string; prefix?: string; reason?: string };
  undelivered?: string;
}

export interface Project {
  name: string;
  path: string;
  revision: string;
  pinned: boolean;
}
