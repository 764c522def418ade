package dev.reeve.resource.model;

import dev.reeve.record.journal.Served;
import dev.reeve.record.journal.ToolCall;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** An answer as it arrives, in no vendor's format. */
final class Draft {
  /** Why the answer ended. {@code NOT_YET} at the end of a reply means that it was cut off. */
  enum Stop {
    NOT_YET,
    FINISHED,
    OUTPUT_LIMIT,
    REFUSED
  }

  private final Consumer<String> textDeltas;
  private final StringBuilder text = new StringBuilder();
  private final List<ToolCall> calls = new ArrayList<>();

  Stop stop = Stop.NOT_YET;
  Tokens tokens = Tokens.UNREPORTED;
  JsonNode state = MissingNode.getInstance();
  @Nullable BigDecimal billedUsd;
  @Nullable Served served;

  /** A CLI goes by the provider's ids, so it must show that two calls share one. */
  boolean keepsRepeatedIds;

  Draft(Consumer<String> textDeltas) {
    this.textDeltas = textDeltas;
  }

  void addText(String delta) {
    if (!delta.isEmpty()) {
      text.append(delta);
      textDeltas.accept(delta);
    }
  }

  /** Takes what a reply, or a part of one, says of who serves it. */
  void noteServer(JsonNode reply) {
    served = Served.update(served, reply);
  }

  void addCall(String id, String name, String arguments) {
    calls.add(new ToolCall(id, name, arguments));
  }

  boolean hasCalls() {
    return !calls.isEmpty();
  }

  String text() {
    return text.toString();
  }

  /**
   * The calls, each with an id, which is its own unless {@link #keepsRepeatedIds}.
   *
   * @param position of the answer in its conversation, which keeps made-up ids apart
   */
  List<ToolCall> calls(int position) {
    var ids = new HashSet<String>();
    var whole = new ArrayList<ToolCall>();
    for (var call : calls) {
      boolean bare = call.arguments().isBlank();
      // Cut off before its arguments, a call must not pass for one that has none.
      if (bare && stop == Stop.OUTPUT_LIMIT) {
        continue;
      }
      String id = call.id();
      for (int n = whole.size(); id.isEmpty() || !(ids.add(id) || keepsRepeatedIds); n++) {
        id = "call_" + position + "_" + n;
      }
      whole.add(new ToolCall(id, call.name(), bare ? "{}" : call.arguments()));
    }
    return List.copyOf(whole);
  }
}
