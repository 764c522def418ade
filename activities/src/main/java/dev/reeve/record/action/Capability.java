package dev.reeve.record.action;

/** A kind of authority. A role's envelope is a set of these, and no verdict adds to it. */
public enum Capability {
  READ_FILES,
  WRITE_FILES,
  START_PROCESS,
  NETWORK_EGRESS,
  CALL_MCP,
  USE_SECRET,
  READ_TELEGRAM,
  OPEN_PULL_REQUEST,
  SPAWN_CHILD
}
