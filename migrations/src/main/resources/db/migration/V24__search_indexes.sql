-- One bit for each dimension of an embedding. A search compares these first, at a tenth of the cost.
create function signs_of(embedding real[]) returns bit varying
language sql immutable parallel safe
return (select string_agg((x > 0)::integer::text, '' order by n) from unnest(embedding) with ordinality as parts (x, n))::bit varying;

alter table memories add column signs bit varying generated always as (signs_of(embedding)) stored;

-- Where pg_trgm cannot be created, a search of the sessions reads all of them.
-- New entries wait in a short list, which keeps both an insert and the list's merging quick.
do $$
begin
  create extension if not exists pg_trgm;
  create index messages_by_trigram on messages using gin (text gin_trgm_ops) with (gin_pending_list_limit = 256);
  create index sessions_by_trigram on sessions using gin ((id collate "default") gin_trgm_ops, role gin_trgm_ops, project gin_trgm_ops)
    with (gin_pending_list_limit = 64);
exception when insufficient_privilege or feature_not_supported or undefined_file or undefined_object then
  raise notice 'Sessions are searched without an index: %', sqlerrm;
end $$;
