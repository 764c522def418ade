package dev.reeve.agent.prefix;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a role's first request holds on one runtime.
 *
 * @param session the id of the new session that it was made for, whose paths are in the prompt
 * @param onWire what the provider gets. Its items' bytes add up to the request's
 * @param deferred what the model is given only when it searches for it
 * @param levers what would make it smaller, the largest first
 * @param notices what a turn would report of the role's skills and tools
 */
public record PrefixReport(
    String role,
    String runtime,
    String session,
    String message,
    Total onWire,
    Total deferred,
    List<Item> items,
    List<String> levers,
    List<String> notices) {
  /** What an item is. */
  public enum Kind {
    HARNESS_PROMPT,
    ROLE_PROMPT,
    SURROUNDINGS,
    INSTRUCTIONS,
    SKILLS,
    KNOWLEDGE,
    MEMORY,
    TOOL,
    MCP_SERVER,
    MESSAGE,
    FRAMING,
    HARNESS
  }

  /** Where an item is. One that is unmeasured has no size, which is not a size of zero. */
  public enum Place {
    ON_WIRE,
    DEFERRED,
    UNMEASURED
  }

  /**
   * One part of the prefix.
   *
   * @param tools those of an MCP server, whose bytes are part of its own
   * @param note why it is unmeasured
   */
  public record Item(
      Kind kind,
      String name,
      Place place,
      @Nullable Long bytes,
      @Nullable List<Item> tools,
      @Nullable String note) {
    static Item of(Kind kind, String name, Place place, long bytes) {
      return new Item(kind, name, place, bytes, null, null);
    }

    static Item unmeasured(Kind kind, String name, String why) {
      return new Item(kind, name, Place.UNMEASURED, null, null, why);
    }

    long measured() {
      return bytes == null ? 0 : bytes;
    }
  }

  /**
   * The sum of some items. A figure that is null is unmeasured.
   *
   * @param microUsd of one request with no cache hit, in millionths of a dollar
   * @param lowerBound whether something that may belong here is unmeasured
   */
  public record Total(
      @Nullable Long bytes,
      @Nullable Long estimatedTokens,
      @Nullable Long microUsd,
      boolean lowerBound) {}
}
