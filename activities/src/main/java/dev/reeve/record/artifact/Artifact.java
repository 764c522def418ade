package dev.reeve.record.artifact;

import java.time.Instant;

/**
 * A stored file that belongs to a session, or holds the details of an internal error.
 *
 * @param digest the SHA-256 of its bytes, under which they are stored once
 */
public record Artifact(String id, String name, long size, String digest, Instant createdAt) {}
