package dev.reeve.agent.opencode;

import dev.reeve.agent.vendor.Driver;
import dev.reeve.agent.vendor.Link;
import dev.reeve.agent.vendor.Resumption;
import dev.reeve.agent.vendor.Setup;
import dev.reeve.agent.vendor.Vendor;
import dev.reeve.record.journal.ToolCall;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** OpenCode, as {@code opencode serve} with a plugin that asks before each tool. */
public final class OpenCode implements Vendor {
  static final String NAME = "opencode";
  private static final String COMPACTION = "You are a context summarization agent.";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Set<String> ownTools() {
    return Set.of("shell", "process", "read_file", "write_file", "edit_file");
  }

  @Override
  public Use translate(ToolCall call, Setup setup) {
    return new OpenCodeTools(setup).translate(call);
  }

  @Override
  public Launch launch(Setup setup, @Nullable Resumption resumption) throws IOException {
    return Settings.launch(setup);
  }

  @Override
  public Driver drive(Setup setup, Link link) {
    return new OpenCodeDriver(setup, link);
  }

  /** A role without tools differs from the compaction only in its system prompt. */
  @Override
  public boolean isAside(JsonNode request, Setup setup) {
    return Vendor.super.isAside(request, setup)
        || (!setup.prompt().contains(COMPACTION)
            && Stream.of("/system/0/text", "/messages/0/content", "/input/0/content")
                .anyMatch(system -> request.at(system).stringValue("").startsWith(COMPACTION)));
  }

  @Override
  public boolean keeps(Path file) {
    return Set.of(Settings.DATABASE, Settings.DATABASE + "-wal").contains(file.toString());
  }
}
