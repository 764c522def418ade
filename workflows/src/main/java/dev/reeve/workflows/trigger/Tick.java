package dev.reeve.workflows.trigger;

/** The trigger whose time has come. Its inputs are read from the brain, and never from Temporal. */
public record Tick(String scenario, String trigger) {}
