-- A turn that waits with no card has a reason in place of "waiting_call".
-- "reserved_until" copies the open admission's expiry, so that a closing turn needs no query for it.
alter table sessions
  add column waiting_reason text,
  add column waiting_until timestamptz,
  add column reserved_until timestamptz;

-- The session need not exist yet: a first message that is denied creates none.
create table admissions (
  id text primary key,
  session_id text collate "C" not null,
  input bigint not null,
  after_input bigint not null,
  turn integer not null,
  disposition text not null check (disposition in ('new_turn', 'active_steer', 'next_turn_buffer')),
  lineage_id text not null,
  active_response_id text,
  message_id text not null,
  retry_digest text,
  status text not null check (status in ('reserved', 'consumed', 'cancelled', 'expired')),
  expires_at timestamptz not null,
  unique (session_id, input)
);
create unique index admissions_one_open on admissions (session_id) where status = 'reserved';

-- Each stands for one approving answer to one card.
create table approval_codes (
  digest text primary key,
  approval_id text not null references approvals on delete cascade,
  answer text not null,
  spent_by text,
  expires_at timestamptz not null
);
create index approval_codes_by_approval on approval_codes (approval_id);
