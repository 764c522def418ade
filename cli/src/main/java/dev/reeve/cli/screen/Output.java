package dev.reeve.cli.screen;

import dev.reeve.base.json.Json;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A command's result, for a person or, with {@code --json}, for a program. */
public final class Output {
  @Option(names = "--json", description = "Print one JSON document.")
  private boolean json;

  public boolean isJson() {
    return json;
  }

  /** Where to show work in progress, so that a JSON document stands alone on standard output. */
  public Screen progress() {
    return json ? Screen.err() : Screen.out();
  }

  public void print(JsonNode document, Consumer<Screen> forPeople) {
    if (json) {
      Screen.out().json(document);
    } else {
      forPeople.accept(Screen.out());
    }
  }

  public void say(JsonNode document, String sentence) {
    print(document, screen -> screen.line(sentence));
  }

  public void one(JsonNode item, Table table) {
    print(item, screen -> table.printOne(screen, item));
  }

  public void list(List<JsonNode> items, Table table, String ifEmpty) {
    print(
        listOf(items),
        screen -> {
          if (items.isEmpty()) {
            screen.line(ifEmpty);
          } else {
            table.printList(screen, items);
          }
        });
  }

  public static JsonNode listOf(List<JsonNode> items) {
    ObjectNode document = Json.MAPPER.createObjectNode();
    document.putArray("items").addAll(items);
    return document;
  }
}
