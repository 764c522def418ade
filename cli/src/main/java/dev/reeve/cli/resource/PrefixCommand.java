package dev.reeve.cli.resource;

import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Cost;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Screen;
import dev.reeve.cli.screen.Screen.Style;
import dev.reeve.cli.screen.Table;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
    name = "prefix",
    description = {
      "Show what a role sends with every request, item by item.",
      "The request is captured here. No provider is called."
    })
public final class PrefixCommand implements Runnable {
  private static final String UNMEASURED = "unmeasured";

  @Parameters(paramLabel = "ROLE", defaultValue = "default", description = "Default: default.")
  private String role;

  @Option(
      names = "--runtime",
      paramLabel = "RUNTIME",
      description = "A runtime or a harness in place of the role's, or all for every harness.")
  private @Nullable String runtime;

  @Option(
      names = "--dir",
      paramLabel = "PATH",
      description = "Count this project's instructions and skills too.")
  private @Nullable Path directory;

  @Mixin private Output output;

  @Override
  public void run() {
    Client client = Client.fromEnvironment();
    List<String> query = new ArrayList<>();
    if (runtime != null) {
      query.add(Api.route("runtime=%s", runtime));
    }
    if (directory != null) {
      query.add(
          Api.route("project=%s", client.addProject(directory, null).path("name").asString()));
    }
    JsonNode reports =
        client.api().get(Api.route("/roles/%s/prefix?", role) + String.join("&", query));
    output.print(reports, screen -> reports.path("items").forEach(it -> print(screen, it)));
  }

  private static void print(Screen screen, JsonNode report) {
    screen.line(
        Style.STRONG, report.path("role").asString() + " on " + report.path("runtime").asString());
    long total = report.at("/onWire/bytes").asLong(0);
    new Table()
        .column("Item", PrefixCommand::title)
        .column("On the wire", item -> bytes(item, "on_wire"))
        .column("Share", item -> share(item, total))
        .column("Deferred", item -> bytes(item, "deferred"))
        .printList(
            screen, report.path("items").valueStream().flatMap(PrefixCommand::rows).toList());
    screen.line("On the wire: " + total(report.path("onWire"), "if not cached"));
    screen.line(
        "Deferred behind tool search: " + total(report.path("deferred"), "if all is loaded"));
    for (JsonNode item : report.path("items")) {
      if (item.has("note")) {
        screen.line(Style.BAD, "Unmeasured: " + title(item) + ". " + item.path("note").asString());
      }
    }
    report.path("notices").forEach(notice -> screen.line(Style.FAINT, notice.asString()));
    report.path("levers").forEach(lever -> screen.line("- " + lever.asString()));
    screen.line("");
  }

  private static Stream<JsonNode> rows(JsonNode item) {
    return Stream.concat(
        Stream.of(item),
        item.path("tools")
            .valueStream()
            .map(tool -> tool.deepCopy().asObject().put("kind", "part")));
  }

  private static String title(JsonNode item) {
    String name = item.path("name").asString();
    return switch (item.path("kind").asString()) {
      case "tool" -> "tool " + name;
      case "mcp_server" -> "MCP server " + name;
      case "part" -> "- " + name;
      default -> name;
    };
  }

  private static String bytes(JsonNode item, String place) {
    if (!item.has("bytes")) {
      return UNMEASURED;
    }
    return item.path("place").asString().equals(place)
        ? "%,d".formatted(item.path("bytes").asLong())
        : "";
  }

  private static String share(JsonNode item, long total) {
    return item.path("place").asString().equals("on_wire")
        ? "%.1f%%".formatted(item.path("bytes").asLong() * 100.0 / total)
        : "";
  }

  private static String total(JsonNode total, String when) {
    if (!total.has("bytes")) {
      return UNMEASURED;
    }
    if (total.path("bytes").asLong() == 0) {
      return "nothing";
    }
    JsonNode usage =
        Json.MAPPER.createObjectNode().put("calls", 1).set("microUsd", total.path("microUsd"));
    return "%s%,d bytes, about %,d tokens, %s"
        .formatted(
            total.path("lowerBound").asBoolean() ? "at least " : "",
            total.path("bytes").asLong(),
            total.path("estimatedTokens").asLong(),
            total.has("microUsd")
                ? "about " + Cost.brief(usage) + " a request " + when
                : "cost " + UNMEASURED);
  }
}
