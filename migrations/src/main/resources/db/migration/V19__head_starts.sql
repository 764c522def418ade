-- A turn may begin before its workflow hears of it. No activity vouches for its holder then, so this lease does.
alter table sessions add column ahead_until timestamptz;
