package dev.reeve.record.artifact;

import java.time.Instant;

/** A stored file that belongs to a session, or holds the details of an internal error. */
public record Artifact(String id, String name, long size, Instant createdAt) {}
