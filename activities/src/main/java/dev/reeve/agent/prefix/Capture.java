package dev.reeve.agent.prefix;

import dev.reeve.agent.context.SystemPrompt;
import dev.reeve.agent.gateway.Catalog;
import dev.reeve.agent.memory.Briefing;
import dev.reeve.agent.prefix.PrefixReport.Item;
import dev.reeve.agent.prefix.PrefixReport.Kind;
import dev.reeve.agent.prefix.PrefixReport.Place;
import dev.reeve.agent.prefix.PrefixReport.Total;
import dev.reeve.agent.tool.ToolContext;
import dev.reeve.agent.tool.Toolbox;
import dev.reeve.agent.tool.Toolboxes;
import dev.reeve.agent.vendor.OneCall;
import dev.reeve.base.config.RuntimeChain.Link;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.journal.Message;
import dev.reeve.record.journal.Transcript;
import dev.reeve.resource.brain.Role;
import dev.reeve.resource.model.ModelEndpoint;
import dev.reeve.resource.model.ModelFailure;
import dev.reeve.resource.model.ModelRequest;
import dev.reeve.resource.model.Models;
import dev.reeve.resource.program.Cli;
import dev.reeve.resource.project.Throwaway;
import dev.reeve.resource.project.Workplaces;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Has a harness write the first request of a new session, and sends it nowhere. */
public final class Capture {
  private static final String MESSAGE = "Hello.";

  private final Models models;
  private final Toolboxes toolboxes;
  private final Workplaces workplaces;
  private final OneCall cli;
  private final Briefing briefing;

  public Capture(
      Models models, Toolboxes toolboxes, Workplaces workplaces, OneCall cli, Briefing briefing) {
    this.briefing = briefing;
    this.models = models;
    this.toolboxes = toolboxes;
    this.workplaces = workplaces;
    this.cli = cli;
  }

  PrefixReport report(Role role, Link runtime, @Nullable String project)
      throws InterruptedException {
    ModelEndpoint endpoint = models.withoutKey(runtime);
    List<String> notices = new ArrayList<>();
    try (var place = new Throwaway(workplaces, project)) {
      List<Item> items = items(endpoint, new ToolContext(place.workplace(), role), notices);
      return new PrefixReport(
          role.name(),
          runtime.toString(),
          place.id().value(),
          MESSAGE,
          total(items, Place.ON_WIRE, endpoint),
          total(items, Place.DEFERRED, endpoint),
          items,
          Levers.of(items),
          notices);
    }
  }

  private List<Item> items(ModelEndpoint endpoint, ToolContext context, List<String> notices)
      throws InterruptedException {
    Role role = context.role();
    String harness = endpoint.runtime().harness();
    boolean own = Cli.of(harness).isEmpty();
    Toolbox toolbox = toolboxes.open(context, notices::add);
    var given =
        new Itemiser.Given(
            SystemPrompt.of(role, context.workplace(), notices::add),
            role.prompt().strip(),
            SystemPrompt.skills(role, context.workplace(), _ -> {}).strip(),
            Catalog.of(toolbox.offered(), own ? Set.of() : cli.vendor(harness).ownTools()),
            MESSAGE,
            briefing.knowledge(context, _ -> true),
            briefing.sampleOfMemory(context));
    List<String> said =
        Stream.of(MESSAGE, given.briefing()).filter(text -> !text.isEmpty()).toList();
    List<Item> items = new ArrayList<>();
    try {
      String body =
          own
              ? endpoint.write(
                  new ModelRequest(
                      given.prompt(),
                      said.stream().<Message>map(Message.User::new).toList(),
                      toolbox.offered()))
              : cli.run(
                  new OneCall.Start(
                      endpoint,
                      context,
                      given.catalog(),
                      given.prompt(),
                      String.join("\n\n", said)),
                  call -> call.raw().body());
      items.addAll(Itemiser.of(body, given));
    } catch (Failure | ModelFailure failure) {
      items.add(Item.unmeasured(Kind.HARNESS, "the request", String.valueOf(failure.getMessage())));
    }
    for (String server : toolbox.missingServers()) {
      items.add(Item.unmeasured(Kind.MCP_SERVER, server, "It did not list its tools."));
    }
    return items;
  }

  /** Native requests defer nothing, so what is unmeasured there is missing from the wire alone. */
  private static Total total(List<Item> items, Place place, ModelEndpoint endpoint) {
    boolean lowerBound =
        items.stream().anyMatch(item -> item.place() == Place.UNMEASURED)
            && (place == Place.ON_WIRE || Cli.of(endpoint.runtime().harness()).isPresent());
    long bytes =
        items.stream().filter(item -> item.place() == place).mapToLong(Item::measured).sum();
    if (bytes == 0 && lowerBound) {
      return new Total(null, null, null, true);
    }
    long tokens = Transcript.tokensIn(bytes);
    return new Total(bytes, tokens, endpoint.microUsdOfInput(tokens), lowerBound);
  }
}
