-- The letters of one lane are delivered one at a time, in the order of their ids.
alter table outbox add column lane text;
create index outbox_lanes on outbox (kind, lane, id) where lane is not null;

-- Why a channel could not bring the card to a person.
alter table approvals add column undelivered text;

create table telegram_bots (
  bot bigint primary key,
  username text,
  problem text
);

create table telegram_owners (
  user_id bigint primary key,
  name text not null
);

create table telegram_codes (
  digest text primary key,
  expires_at timestamptz not null
);

-- Ids restart at random after a quiet week, so no single highest id tells what is new.
create table telegram_updates (
  bot bigint not null,
  update_id bigint not null,
  received_at timestamptz not null default now(),
  primary key (bot, update_id)
);
create index telegram_updates_by_age on telegram_updates (received_at);

-- A row comes before its session, which the first message creates. A thread of 0 is no topic.
-- business_owner is 0 in an owner's own chat with the bot.
create table telegram_chats (
  session_id text collate "C" primary key,
  bot bigint not null,
  chat_id bigint not null,
  thread_id bigint not null,
  business_owner bigint not null,
  started_by bigint not null,
  is_current boolean not null default true,
  role text not null,
  project text,
  progress_message integer,
  files_sent_until timestamptz
);
create unique index telegram_chats_current on telegram_chats (bot, chat_id, thread_id, business_owner) where is_current;

-- One row for each message that shows a card. "queued" is the card's state when it was last due to be drawn.
create table telegram_cards (
  id bigint generated always as identity primary key,
  approval_id text not null references approvals on delete cascade,
  bot bigint not null,
  chat_id bigint not null,
  thread_id bigint not null,
  queued text not null,
  is_open boolean not null default true,
  attached boolean,
  message_id integer,
  version integer
);
create index telegram_cards_by_approval on telegram_cards (approval_id, bot);
create index telegram_cards_by_message on telegram_cards (bot, chat_id, message_id);
create index telegram_cards_open on telegram_cards (bot) where is_open;

-- Earlier ids are kept, to know whose messages they were.
create table telegram_connections (
  bot bigint not null,
  connection_id text not null,
  owner_id bigint not null,
  control_chat bigint not null,
  can_reply boolean not null,
  established_at timestamptz not null,
  seen_at timestamptz not null default now(),
  primary key (bot, connection_id)
);
create index telegram_connections_by_owner on telegram_connections (bot, owner_id);

create table telegram_business_chats (
  bot bigint not null,
  owner_id bigint not null,
  chat_id bigint not null,
  name text not null,
  chosen boolean,
  last_heard_at timestamptz not null,
  primary key (bot, owner_id, chat_id)
);
