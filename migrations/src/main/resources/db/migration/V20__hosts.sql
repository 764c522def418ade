-- A host is one home. `disk` tells it from a copy of itself, and `listed` is whether the folders
-- that it had while it was alone have their placements.
create table hosts (
  name text primary key,
  position bigint generated always as identity,
  disk bigint not null,
  worker boolean not null,
  listed boolean not null default false,
  removed boolean not null default false,
  revision text,
  seen_at timestamptz not null default now()
);

-- `addresses` are those on which other machines reach an API's `port`.
create table host_processes (
  id text primary key,
  host text not null references hosts,
  worker boolean not null,
  port integer,
  addresses text[] not null,
  expires_at timestamptz not null
);

-- Where a folder is. A run's is named like a session's, and `project/NAME` or `comparison/ID`
-- stands for all that these need.
create table placements (
  session_id text collate "C" primary key,
  host text not null references hosts,
  version bigint not null default 0,
  copy text not null check (copy in ('current', 'behind', 'none', 'never')),
  parcel text,
  copied_at timestamptz
);
create index placements_by_host on placements (host, copy);

-- The content of a folder's copy, in compressed pieces. An object is whole once it has its last.
create table copied_objects (
  folder text collate "C" not null references placements,
  object text collate "C" not null,
  piece integer not null,
  last boolean not null,
  digest text not null references blobs,
  primary key (folder, object, piece)
);
create index copied_objects_by_object on copied_objects (object);
create index copied_objects_by_digest on copied_objects (digest);

-- Folders that a host still has on its disk, and must clear away. A stranded one holds work that
-- no copy had.
create table leftovers (
  host text not null references hosts,
  folder text collate "C" not null,
  stranded boolean not null,
  primary key (host, folder)
);

create function leave_folder_behind() returns trigger language plpgsql as $$
begin
  insert into leftovers values (old.host, old.session_id, tg_op = 'UPDATE' and old.copy <> 'current')
  on conflict do nothing;
  return null;
end $$;

create trigger folder_deleted after delete on placements for each row
  when (old.session_id not like '%/%') execute function leave_folder_behind();
create trigger folder_moved after update of host on placements for each row
  when (old.host <> new.host and old.session_id not like '%/%') execute function leave_folder_behind();

-- Work that one process asks of another host. A row lasts as long as its asker waits.
create table errands (
  id text primary key,
  host text not null,
  kind text not null,
  request text not null,
  taker text,
  answer text,
  failure text,
  created_at timestamptz not null default now()
);

-- Commits of the brain that work refers to. Each pack needs only those before it.
create table brain_packs (
  position bigint generated always as identity primary key,
  revision text not null unique,
  digest text not null references blobs
);
