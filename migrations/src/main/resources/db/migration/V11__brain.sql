-- The commit of the brain that a project is held at. Null while it follows the head.
alter table projects add column pinned text;

-- The journal of the push surface: one row for each file of each commit that the sync made.
create table brain_writes (
  position bigint generated always as identity primary key,
  revision text not null,
  path text not null,
  kind text not null,
  synced_at timestamptz not null default now()
);
create unique index brain_writes_once on brain_writes (revision, md5(path));

create table handed_artifacts (
  owner text not null,
  artifact_id text not null references artifacts,
  primary key (owner, artifact_id)
);
create index handed_artifacts_by_artifact on handed_artifacts (artifact_id);
