package dev.reeve.agent.claude;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.agent.vendor.Resumption;
import dev.reeve.agent.vendor.SessionLost;
import dev.reeve.base.json.Json;
import dev.reeve.record.action.ActionResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Claude Code's transcript: a line of JSON for each entry, which names the entry before it. */
final class SessionFile {
  private SessionFile() {}

  static boolean is(Path relative) {
    return relative.startsWith("projects")
        && relative.getNameCount() == 3
        && relative.toString().endsWith(".jsonl");
  }

  /** Appends the results that its last calls lack, as if the CLI had run them. */
  static void addResults(Path directory, Resumption resumption) throws IOException, SessionLost {
    Path file = find(directory, resumption.session());
    String text = new String(Files.readAllBytes(file), UTF_8);
    // A kill may have cut the last line short.
    var whole = new StringBuilder(text.substring(0, text.lastIndexOf('\n') + 1));
    Set<String> open = new HashSet<>();
    String last = "";
    for (JsonNode entry : whole.toString().lines().map(SessionFile::parse).toList()) {
      last = entry.path("uuid").asString(last);
      for (JsonNode block : entry.path("message").path("content")) {
        if (block.path("type").asString("").equals("tool_use")) {
          open.add(block.path("id").asString(""));
        }
        open.remove(block.path("tool_use_id").asString(""));
      }
    }
    for (Resumption.Result result : resumption.results()) {
      if (open.contains(result.call())) {
        ObjectNode entry = entry(result, resumption.session(), last);
        whole.append(Json.write(entry)).append('\n');
        last = entry.path("uuid").asString();
      }
    }
    Files.write(file, whole.toString().getBytes(UTF_8));
  }

  private static Path find(Path directory, String session) throws IOException, SessionLost {
    try (Stream<Path> files = Files.walk(directory)) {
      return files
          .filter(file -> file.getFileName().toString().equals(session + ".jsonl"))
          .findFirst()
          .orElseThrow(() -> new SessionLost("Its transcript is missing."));
    }
  }

  private static JsonNode parse(String line) {
    try {
      return Json.MAPPER.readTree(line);
    } catch (JacksonException _) {
      // The CLI skips such a line too.
      return Json.MAPPER.createObjectNode();
    }
  }

  private static ObjectNode entry(Resumption.Result result, String session, String parent) {
    ObjectNode block =
        Json.MAPPER
            .createObjectNode()
            .put("type", "tool_result")
            .put("tool_use_id", result.call())
            .put("content", result.result().output())
            .put("is_error", result.result().status() != ActionResult.Status.OK);
    ObjectNode entry =
        Json.MAPPER
            .createObjectNode()
            .put("parentUuid", parent)
            .put("isSidechain", false)
            .put("type", "user")
            .put("uuid", UUID.randomUUID().toString())
            .put("sessionId", session)
            .put("timestamp", Instant.ofEpochMilli(System.currentTimeMillis()).toString());
    entry.putObject("message").put("role", "user").putArray("content").addAll(List.of(block));
    return entry;
  }
}
