-- For the session of a step, and its children: the run, whose workspace and revision it has.
alter table sessions add column run_place text;

-- One execution of a scenario. "source" is the scenario's text, and "workspace" the topmost run's id.
create table runs (
  id text collate "C" primary key,
  position bigint generated always as identity,
  scenario text not null,
  kind text not null check (kind in ('role', 'pipeline', 'flow')),
  source text not null,
  revision text not null,
  project text references projects,
  worktree boolean not null,
  workspace text not null,
  inputs text not null,
  origin text not null,
  idempotency_key text unique,
  request_digest text,
  parent text collate "C" references runs,
  status text not null check (status in ('running', 'waiting', 'succeeded', 'failed', 'stopped')),
  state text,
  visits integer not null default 0,
  vars text not null default '{}',
  attempts integer not null default 0,
  last_sequence bigint not null default 0,
  result text,
  error text,
  error_code text,
  held_since timestamptz,
  created_at timestamptz not null default now(),
  resumed_at timestamptz not null default now(),
  ended_at timestamptz
);
create unique index runs_by_position on runs (position);
create index runs_by_scenario on runs (scenario, position);
create index runs_by_parent on runs (parent) where parent is not null;
create index runs_open on runs (position) where ended_at is null;

-- The latest visit of a step, or with an item from 0 on, of one item of its for-each.
-- "session" is no foreign key: a step keeps its result when its session is deleted.
create table run_steps (
  run_id text collate "C" not null references runs,
  step text not null,
  item integer not null,
  status text not null
    check (status in ('pending', 'running', 'waiting', 'succeeded', 'failed', 'skipped', 'stopped')),
  visit integer not null,
  attempt integer not null,
  task text,
  session text collate "C",
  child_run text collate "C",
  card text,
  due_at timestamptz,
  overdue boolean not null,
  result text,
  error_code text,
  started_at timestamptz not null,
  ended_at timestamptz,
  primary key (run_id, step, item)
);
create unique index run_steps_by_session on run_steps (session) where session is not null;

create table run_signals (
  position bigint generated always as identity primary key,
  run_id text collate "C" not null references runs,
  name text not null,
  data text not null,
  idempotency_key text,
  taken boolean not null default false,
  unique (run_id, idempotency_key)
);
create index run_signals_untaken on run_signals (run_id, position) where not taken;
