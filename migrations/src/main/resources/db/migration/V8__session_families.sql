-- A child works for one turn of its parent. A family is at most three generations, so a session's
-- ancestors are its parent and its root.
alter table sessions
  add column parent text collate "C" references sessions,
  add column root text collate "C",
  add column parent_turn integer,
  add column parent_call text,
  add column reported boolean not null default false,
  add column children integer not null default 0,
  add column confines text,
  add column forked_from text collate "C" references sessions on delete set null,
  add column forked_at_turn integer,
  add column deleting boolean not null default false;
create unique index sessions_by_parent on sessions (parent, parent_call) where parent is not null;
create index sessions_by_root on sessions (root) where root is not null;
create index sessions_by_origin on sessions (forked_from) where forked_from is not null;
