-- An embedding is a plain array, which a search casts to pgvector's type. So the schema is the same
-- where that extension cannot be created, and one column serves models of any size.
create table memories (
  id text primary key,
  position bigint generated always as identity,
  -- A project's name, or empty for the sessions that have none.
  scope text not null,
  text text not null,
  words tsvector generated always as (to_tsvector('english', text)) stored,
  -- The model that made the embedding, or empty while there is none.
  model text not null,
  embedding real[],
  -- Null for what a person added.
  session_id text collate "C",
  turn integer,
  created_at timestamptz not null default now()
);

alter table memories alter embedding set storage external;
create unique index memories_once on memories (scope, md5(text), coalesce(session_id, ''));
create index memories_by_scope on memories (scope, position);
create index memories_by_model on memories (model);
create index memories_by_session on memories (session_id);

-- A row outlives its session, as the file does.
create table knowledge_origins (
  name text not null,
  digest text not null,
  written_by text not null,
  turn integer not null,
  project text,
  way text not null check (way in ('tool', 'file', 'uncertain')),
  written_at timestamptz not null default now(),
  primary key (name, digest, written_by, turn)
);
