-- For the run of a trial, and its sub-runs: what cuts it off from the outside.
alter table runs add column isolation text;

-- Paired trials of two revisions, or with no incumbent the trials of one. "plan" is fixed at the start.
create table comparisons (
  id text collate "C" primary key,
  position bigint generated always as identity,
  idempotency_key text unique,
  request_digest text not null,
  owner text,
  plan text not null,
  cancelled boolean not null default false,
  judgement text,
  created_at timestamptz not null default now(),
  ended_at timestamptz
);
create unique index comparisons_by_position on comparisons (position);
create index comparisons_open on comparisons (position) where ended_at is null;

-- "run_id" is no foreign key: a trial keeps its result when its run is deleted.
create table trials (
  comparison_id text collate "C" not null references comparisons,
  pair integer not null,
  side text not null check (side in ('incumbent', 'candidate')),
  run_id text collate "C",
  due_at timestamptz,
  result text,
  primary key (comparison_id, pair, side)
);
