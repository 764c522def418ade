package dev.reeve.record.journal;

/**
 * A tool call as the model wrote it.
 *
 * @param id the provider's own, which need not be unique beyond one answer
 * @param arguments unchecked text that should be a JSON object
 */
public record ToolCall(String id, String name, String arguments) {}
