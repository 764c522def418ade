-- Null where the role's runtime applies.
alter table sessions add column runtime text;

-- The JSON Schema that the answer of the message's turn must match.
alter table messages add column output_schema text;
