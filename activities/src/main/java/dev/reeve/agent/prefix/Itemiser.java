package dev.reeve.agent.prefix;

import static dev.reeve.agent.prefix.PrefixReport.Place.DEFERRED;
import static dev.reeve.agent.prefix.PrefixReport.Place.ON_WIRE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingLong;

import dev.reeve.agent.gateway.Catalog;
import dev.reeve.agent.memory.Briefing;
import dev.reeve.agent.prefix.PrefixReport.Item;
import dev.reeve.agent.prefix.PrefixReport.Kind;
import dev.reeve.agent.prefix.PrefixReport.Place;
import dev.reeve.base.json.Json;
import dev.reeve.resource.model.ToolSpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gives every byte of a request to one item, and adds the tools that it leaves to a search. */
final class Itemiser {
  private static final String INSTRUCTIONS = "# The workspace's ";

  /**
   * What Reeve has put into a request.
   *
   * @param prompt which begins with the role's own and ends with the skills
   */
  record Given(
      String prompt,
      String rolePrompt,
      String skills,
      Catalog catalog,
      String message,
      String knowledge,
      String memory) {
    /** What follows the message. */
    String briefing() {
      return Briefing.joined(knowledge, memory);
    }
  }

  private final RequestParts request;
  private final List<Item> items = new ArrayList<>();

  private Itemiser(String body) {
    request = new RequestParts(Json.MAPPER.readTree(body));
  }

  static List<Item> of(String body, Given given) {
    var itemiser = new Itemiser(body);
    itemiser.addTexts(given);
    itemiser.addTools(given.catalog());
    long named =
        itemiser.items.stream().filter(it -> it.place() == ON_WIRE).mapToLong(Item::measured).sum();
    itemiser.add(Kind.FRAMING, "settings and punctuation", body.getBytes(UTF_8).length - named);
    return itemiser.items;
  }

  private void addTexts(Given given) {
    long knowledge = request.take(given.knowledge());
    long memory = request.take(given.memory());
    long message = request.takeMessage(given.message());
    String prompt = given.prompt();
    String middle =
        prompt.substring(given.rolePrompt().length(), prompt.length() - given.skills().length());
    int split = middle.contains(INSTRUCTIONS) ? middle.indexOf(INSTRUCTIONS) : middle.length();
    // From the end, since a short role prompt might also occur in what follows it.
    long skills = request.take(given.skills());
    long instructions = request.take(middle.substring(split));
    long surroundings = request.take(middle.substring(0, split));
    long role = request.take(given.rolePrompt());
    add(Kind.HARNESS_PROMPT, "the CLI's own prompt", request.rest());
    add(Kind.ROLE_PROMPT, "the role's prompt", role);
    add(Kind.SURROUNDINGS, "where it works", surroundings);
    add(Kind.INSTRUCTIONS, "the workspace's instructions", instructions);
    add(Kind.SKILLS, "the skills catalog", skills);
    add(Kind.KNOWLEDGE, "the knowledge catalog", knowledge);
    add(Kind.MEMORY, "recalled memories", memory);
    add(Kind.MESSAGE, "the message", message);
  }

  private void addTools(Catalog catalog) {
    Map<String, Map.Entry<String, Long>> sent = new LinkedHashMap<>();
    request.tools().entrySet().forEach(tool -> sent.put(plain(tool.getKey()), tool));
    List<Item> served = new ArrayList<>();
    catalog
        .servers()
        .forEach((server, specs) -> {
          List<Item> tools = new ArrayList<>();
          specs.forEach((name, spec) -> {
            var found = sent.remove(plain("mcp__" + server + "__" + name));
            found = found == null ? sent.remove(plain(spec.name())) : found;
            tools.add(
                found == null
                    ? Item.of(Kind.TOOL, spec.name(), DEFERRED, bytesOf(spec))
                    : Item.of(Kind.TOOL, spec.name(), ON_WIRE, found.getValue()));
          });
          served.addAll(server.equals(Catalog.HOST) ? tools : grouped(server, tools));
        });
    sent.values().forEach(tool -> add(Kind.TOOL, tool.getKey(), tool.getValue()));
    items.addAll(served);
  }

  /** A server has an item for each place that some of its tools are in. */
  private static List<Item> grouped(String server, List<Item> tools) {
    List<Item> groups = new ArrayList<>();
    for (Place place : List.of(ON_WIRE, DEFERRED)) {
      List<Item> here =
          tools.stream()
              .filter(tool -> tool.place() == place)
              .sorted(comparingLong(Item::measured).reversed())
              .toList();
      if (!here.isEmpty()) {
        long bytes = here.stream().mapToLong(Item::measured).sum();
        groups.add(new Item(Kind.MCP_SERVER, server, place, bytes, here, null));
      }
    }
    return groups;
  }

  private void add(Kind kind, String name, long bytes) {
    if (bytes != 0) {
      items.add(Item.of(kind, name, ON_WIRE, bytes));
    }
  }

  private static long bytesOf(ToolSpec spec) {
    return RequestParts.bytesOf(
        Map.of(
            "name", spec.name(), "description", spec.description(), "parameters", spec.schema()));
  }

  /** Each CLI has its own way to join a server's name and a tool's. */
  private static String plain(String name) {
    return name.replaceAll("[^A-Za-z0-9]+", "_");
  }
}
