create table leases (
  name text primary key,
  holder text not null,
  expires_at timestamptz not null
);

alter table daily_spend add column work_millis bigint not null default 0;

-- An approved budget card is itself the record that the budget was raised.
create index approvals_of_budgets on approvals (dedup_key) where kind = 'budget';

-- What the usage report adds up. Budgets do not read it, so deleting a session frees none.
create table spending (
  day date not null,
  session_id text collate "C" not null,
  role text not null,
  runtime text not null,
  calls bigint not null,
  tokens bigint not null,
  micro_usd bigint not null,
  unpriced_calls bigint not null,
  work_millis bigint not null,
  primary key (day, session_id, role, runtime)
);
create index spending_by_session on spending (session_id);
insert into spending select day, '', role, '', calls, tokens, micro_usd, 0, 0 from daily_spend where calls > 0;

-- It has one row while all agents are held.
create table pause (
  paused boolean primary key default true check (paused),
  since timestamptz not null default now()
);
