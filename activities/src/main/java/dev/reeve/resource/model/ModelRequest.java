package dev.reeve.resource.model;

import dev.reeve.record.journal.Message;
import java.util.List;

/** Everything that a model is shown for one answer. */
public record ModelRequest(String system, List<Message> messages, List<ToolSpec> tools) {}
