-- A plan's blueprint is in the journal of plan/<id>. This row says how far that has come.
create table plans (
  id text primary key,
  position bigint generated always as identity unique,
  idempotency_key text unique,
  goal text not null,
  status text not null
    check (status in ('planning', 'waiting', 'approved', 'rejected', 'failed', 'stopped')),
  -- Null once the plan is closed.
  stage text,
  step integer not null default 0,
  round integer not null default 1,
  earlier_usage text not null,
  usage text not null,
  approval_id text,
  reason text,
  -- The scenario that the latest card stands for.
  pipeline text,
  run_id text,
  created_at timestamptz not null default now(),
  updated_at timestamptz not null default now()
);

create index plans_open on plans (updated_at) where stage is not null;

-- The schedules that Reeve has made in Temporal.
create table schedules (
  scenario text not null,
  trigger text not null,
  -- Of the timing that Temporal was given. Null once the trigger is gone.
  digest text,
  -- Set if it was paused when it went, so that it comes back paused.
  pause_note text,
  -- Whom to tell if the scenario's file can no longer be read.
  receivers text not null,
  primary key (scenario, trigger)
);

-- Each tick of a schedule and each signed delivery that asked for a run.
create table firings (
  scenario text not null,
  trigger text not null,
  id text not null,
  -- Shared by those that are the same under another id: a signed body, or a time on the clock.
  occasion text,
  position bigint generated always as identity,
  run_id text,
  error text,
  at timestamptz not null default now(),
  primary key (scenario, trigger, id)
);

create index firings_in_order on firings (scenario, trigger, position);
create index firings_by_time on firings (scenario, trigger, at);
create index firings_by_occasion on firings (occasion) where occasion is not null;
