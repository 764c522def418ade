package dev.reeve.automation.improve;

import dev.reeve.base.config.TextFile;
import dev.reeve.base.config.YamlValue;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.git.Git;
import dev.reeve.resource.brain.Widening;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.yaml.snakeyaml.reader.UnicodeReader;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Whether a changed role or scenario can do more at {@code head} than at {@code base}.
 *
 * @param present the commit that the change is meant for
 */
record AuthorityCheck(Git git, String present, String base, String head) {
  private static final String DEFAULT_ROLE = "roles/default.md";

  Optional<String> refusal(String path, String folded) {
    try {
      if (folded.matches("(?s)roles/[^/]*\\.md")) {
        return role(path);
      }
      return folded.matches("(?s)scenarios/.*\\.ya?ml") ? scenario(path) : Optional.empty();
    } catch (Failure | IOException unreadable) {
      return Optional.of("cannot be checked: " + unreadable.getMessage());
    }
  }

  /**
   * A role that is missing stands for the default one. So a new one gets no more than that, and a
   * narrow one cannot be deleted now and made anew later.
   */
  private Optional<String> role(String path) throws IOException {
    String fallback = text(present, DEFAULT_ROLE).orElse("");
    List<String> wider =
        Widening.between(
            file(path),
            text(base, path).orElse(fallback),
            text(head, path).orElse(path.equals(DEFAULT_ROLE) ? "" : fallback));
    return wider.isEmpty()
        ? Optional.empty()
        : Optional.of("widens a role's authority (" + String.join(", ", wider) + ")");
  }

  /** Its structure chooses roles, asks people, and decides whether a run has succeeded. */
  private Optional<String> scenario(String path) throws IOException {
    Optional<JsonNode> was = text(base, path).map(text -> structure(path, text));
    Optional<JsonNode> now = text(head, path).map(text -> structure(path, text));
    if (was.isPresent()) {
      return was.equals(now)
          ? Optional.empty()
          : Optional.of("changes more of a scenario than its prompts and description");
    }
    return now.filter(added -> !added.has("triggers") && !added.has("notify")).isPresent()
        ? Optional.empty()
        : Optional.of("adds a scenario with triggers or notices");
  }

  private static JsonNode structure(String path, String text) {
    JsonNode scenario = YamlValue.parse(file(path), text).json();
    if (scenario instanceof ObjectNode whole) {
      whole.remove("description");
    }
    blankPrompt(scenario);
    scenario.path("steps").forEach(AuthorityCheck::blankPrompt);
    scenario.path("states").forEach(AuthorityCheck::blankPrompt);
    return scenario;
  }

  private static void blankPrompt(JsonNode step) {
    if (step instanceof ObjectNode fields && fields.has("prompt")) {
      fields.put("prompt", "");
    }
  }

  /** Decoded as Reeve decodes the file on disk. */
  private Optional<String> text(String commit, String path) throws IOException {
    Optional<String> blob = git.ask("rev-parse", "--verify", "--quiet", commit + ":" + path);
    if (blob.isEmpty()) {
      return Optional.empty();
    }
    byte[] content = git.feed(new byte[0], "cat-file", "blob", blob.get()).checked();
    return Optional.of(new UnicodeReader(new ByteArrayInputStream(content)).readAllAsString());
  }

  private static TextFile file(String path) {
    return new TextFile(path, "invalid_change");
  }
}
