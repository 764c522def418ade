-- A memory's row is mostly its embedding, so the signs are compared in an index that lacks it.
drop index memories_by_model;
create index memories_by_model on memories (model, scope) include (signs, position, id);

-- Each word is indexed with its scope, so a search costs nothing for other projects' memories.
create function scoped_words(scope text, words tsvector) returns text[]
language sql immutable parallel safe
return array(select length(scope)::text || ':' || scope || word from unnest(tsvector_to_array(words)) as word);

-- A search looks up many words, and each would read a list of waiting entries.
create index memories_by_word on memories using gin (scoped_words(scope, words)) with (fastupdate = off);
