package dev.reeve.resource.revision;

/** Something that an agent wrote, which stays on disk and is not committed. */
public record LeftOut(String path, String reason) {}
