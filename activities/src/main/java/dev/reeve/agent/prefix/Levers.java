package dev.reeve.agent.prefix;

import static java.util.Comparator.comparingLong;

import dev.reeve.agent.prefix.PrefixReport.Item;
import dev.reeve.agent.prefix.PrefixReport.Place;
import java.util.List;
import java.util.Optional;

/** What the operator can do about the large items of a prefix. */
final class Levers {
  private static final int SMALLEST_PERCENT = 5;
  private static final int SMALLEST_BYTES = 1_000;

  private Levers() {}

  static List<String> of(List<Item> items) {
    List<Item> sent = items.stream().filter(item -> item.place() == Place.ON_WIRE).toList();
    long total = sent.stream().mapToLong(Item::measured).sum();
    return sent.stream()
        .filter(item -> item.measured() >= SMALLEST_BYTES)
        .filter(item -> item.measured() * 100 >= total * SMALLEST_PERCENT)
        .sorted(comparingLong(Item::measured).reversed())
        .flatMap(item -> advice(item, Math.round(item.measured() * 100.0 / total) + "%").stream())
        .toList();
  }

  private static Optional<String> advice(Item item, String share) {
    return Optional.ofNullable(
        switch (item.kind()) {
          case SKILLS ->
              "The skills catalog is %s of the prefix. Give the role a focus list of the skills that it needs."
                  .formatted(share);
          case KNOWLEDGE ->
              "The knowledge catalog is %s of the prefix. Merge notes, or move them under the projects that need them."
                  .formatted(share);
          case MCP_SERVER ->
              "The tools of %s are %s of the prefix. Give the role a focus list of those that it needs, such as %s."
                  .formatted(item.name(), share, example(item));
          case INSTRUCTIONS ->
              "The workspace's instructions are %s of the prefix. Move what few tasks need into skills."
                  .formatted(share);
          case ROLE_PROMPT ->
              "The role's prompt is %s of the prefix. Move what few tasks need into skills."
                  .formatted(share);
          case HARNESS_PROMPT ->
              "The CLI's own prompt is %s of the prefix. The native harness has none."
                  .formatted(share);
          case MEMORY, TOOL, SURROUNDINGS, MESSAGE, FRAMING, HARNESS -> null;
        });
  }

  private static String example(Item server) {
    return server.tools() == null ? server.name() : server.tools().getFirst().name();
  }
}
