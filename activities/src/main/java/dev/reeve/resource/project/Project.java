package dev.reeve.resource.project;

import java.time.Instant;

/** A registered workspace directory, by its real path. */
public record Project(String name, String path, Instant createdAt) {}
