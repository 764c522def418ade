-- One attempt to improve the brain. "brief" is what was asked for, as JSON.
create table improvements (
  id text collate "C" primary key,
  position bigint generated always as identity unique,
  origin text not null,
  idempotency_key text unique,
  project text,
  brief text not null,
  status text not null check (status in ('reflecting', 'guarding', 'evaluating', 'activating',
    'reverting', 'promoted', 'rejected', 'cancelled', 'failed')),
  incumbent text not null,
  candidate text,
  summary text,
  proposal text,
  digest text,
  trial text,
  approval text,
  revert text,
  lesson text,
  detail text,
  code text,
  created_at timestamptz not null default now(),
  ended_at timestamptz
);
create index improvements_open on improvements (position) where ended_at is null;
create index improvements_with_lessons on improvements (digest) where lesson is not null;

-- An item of the marketplace as a candidate for one project.
create table installations (
  id text collate "C" primary key,
  position bigint generated always as identity unique,
  item text not null,
  project text not null,
  origin text not null,
  incumbent text not null,
  candidate text not null,
  canary text,
  created_at timestamptz not null default now(),
  activated_at timestamptz,
  unique (item, project, incumbent)
);
