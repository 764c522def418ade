-- What an MCP server has asked for that only a person can give. Signing in deletes its rows.
create table oauth_challenges (
  server text not null,
  scope text not null,
  metadata_url text,
  primary key (server, scope)
);
