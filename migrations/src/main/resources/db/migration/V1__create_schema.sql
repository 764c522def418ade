-- Columns that hold a model's or a tool's words are JSON kept as text: jsonb cannot store U+0000.

create table blobs (
  digest text primary key,
  bytes bytea not null
);

create table artifacts (
  id text primary key,
  position bigint generated always as identity,
  owner text not null,
  name text not null,
  digest text not null references blobs,
  size bigint not null,
  created_at timestamptz not null default now()
);
create index artifacts_by_owner on artifacts (owner, position);

-- Only the holder of the current epoch may add to an owner's events.
create table journals (
  owner text collate "C" primary key,
  epoch bigint not null default 0
);

create table events (
  owner text collate "C" not null,
  sequence bigint not null,
  turn integer not null,
  type text not null,
  at timestamptz not null default now(),
  data text not null,
  primary key (owner, sequence)
);
create index events_landmarks on events (owner, type, turn, sequence)
  where type in ('turn.ended', 'context.compacted');

create table outbox (
  id bigint generated always as identity primary key,
  kind text not null,
  payload text not null,
  attempts integer not null default 0,
  due_at timestamptz not null default now()
);
create index outbox_by_due on outbox (due_at);

-- A card is next looked at when the first of its waiters expires.
create table approvals (
  id text primary key,
  position bigint generated always as identity,
  kind text not null,
  dedup_key text not null,
  request text not null,
  version integer not null default 1,
  status text not null default 'pending'
    check (status in ('pending', 'approved', 'denied', 'expired', 'withdrawn')),
  decision text,
  created_at timestamptz not null default now(),
  expires_at timestamptz
);
create unique index approvals_one_pending on approvals (dedup_key) where status = 'pending';
create index approvals_of_registries on approvals (dedup_key) where kind = 'registries';
create unique index approvals_by_position on approvals (position);
create index approvals_by_status on approvals (status, position);
create index approvals_by_expiry on approvals (expires_at) where status = 'pending' and expires_at is not null;

create table waiters (
  owner text not null,
  call text not null,
  project text,
  approval_id text not null references approvals,
  joined_version integer not null,
  expires_at timestamptz,
  primary key (owner, call)
);
create index waiters_by_approval on waiters (approval_id);

-- A grant with neither owner nor project holds for everyone. It covers a dedup key, a host or a prefix.
create table grants (
  id text primary key,
  position bigint generated always as identity,
  kind text not null check (kind in ('action', 'host', 'command_prefix')),
  covers text not null,
  owner text,
  project text,
  approval_id text not null references approvals,
  created_at timestamptz not null default now(),
  revoked_at timestamptz
);
create index grants_standing on grants (kind, covers) where revoked_at is null;

-- Calls are reserved before they are made; the other columns count what was spent.
create table daily_spend (
  role text not null,
  day date not null,
  reserved_calls bigint not null default 0,
  calls bigint not null default 0,
  tokens bigint not null default 0,
  micro_usd bigint not null default 0,
  primary key (role, day)
);

-- Encrypted under a key that is kept outside the database.
create table secrets (
  name text primary key,
  position bigint generated always as identity,
  key_id text not null,
  sealed bytea not null,
  created_at timestamptz not null default now(),
  updated_at timestamptz not null default now()
);

create table projects (
  name text primary key,
  position bigint generated always as identity,
  path text not null unique,
  created_at timestamptz not null default now()
);

-- Turns after "turn", up to "last_turn", are buffered.
create table sessions (
  id text collate "C" primary key,
  position bigint generated always as identity,
  role text not null,
  project text references projects,
  worktree boolean not null,
  pull_request boolean not null,
  status text not null check (status in ('idle', 'running', 'waiting')),
  turn integer not null,
  last_turn integer not null,
  last_input bigint not null,
  stopping boolean not null default false,
  waiting_call text,
  unclaimed_since timestamptz,
  usage text not null,
  parked_usage text,
  created_at timestamptz not null default now(),
  updated_at timestamptz not null default now()
);
create unique index sessions_by_position on sessions (position);
create index sessions_active on sessions (status, position) where status <> 'idle';

create table messages (
  session_id text collate "C" not null references sessions,
  input bigint not null,
  id text not null,
  turn integer not null,
  disposition text not null check (disposition in ('new_turn', 'active_steer', 'next_turn_buffer')),
  text text not null,
  idempotency_key text,
  created_at timestamptz not null default now(),
  primary key (session_id, input)
);
create unique index messages_by_key on messages (session_id, idempotency_key) where idempotency_key is not null;
