-- A revoked token stays, for the audit, and its name may be given again.
create table api_tokens (
  id text primary key,
  position bigint generated always as identity,
  name text not null,
  level text not null check (level in ('viewer', 'approver', 'operator')),
  digest text not null unique,
  created_by text not null,
  created_at timestamptz not null default now(),
  revoked_by text,
  revoked_at timestamptz
);
create unique index api_tokens_one_live on api_tokens (name) where revoked_at is null;

-- A code is worth no more than the token that asked for it. The home's own token has no row.
alter table approval_codes add column token_id text references api_tokens;

-- A request for a change is stored before it is served, and gets its status afterwards.
create table api_requests (
  id bigint generated always as identity primary key,
  at timestamptz not null default now(),
  made_by text not null,
  method text not null,
  path text not null,
  status integer
);
