package dev.reeve.e2e.chaos;

/** What the users, the approver and the audit of one run share. */
record Stage(
    Plan plan, Client client, Agent agent, Crew crew, Expected expected, Violations violations) {}
