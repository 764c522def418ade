package dev.reeve.automation.marketplace;

import dev.reeve.agent.tool.BuiltIn;
import dev.reeve.agent.tool.ToolContext;
import dev.reeve.automation.improve.Mutations;
import dev.reeve.base.db.Paging;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.record.action.Action;
import dev.reeve.record.action.ActionResult;
import dev.reeve.resource.project.Project;
import tools.jackson.databind.JsonNode;

/** Lets an agent search, publish, and install. What it installs stays inactive. */
public final class MarketplaceTool extends BuiltIn {
  private static final String NAME = "marketplace";
  private static final int MOST_FOUND = 20;

  private final Installations installations;
  private final Marketplace marketplace;

  public MarketplaceTool(Installations installations) {
    super(
        NAME,
        "Search or publish shared skills, roles and runners, or install one as a candidate, which a person activates.",
        """
        {"type": "object", "additionalProperties": false, "required": ["action"],
         "properties": {
          "action": {"enum": ["search", "install", "publish"]},
          "query": {"type": "string"},
          "item": {"type": "string", "description": "The id of the one to install."},
          "path": {"type": "string", "description": "To publish, such as skills/NAME."},
          "description": {"type": "string", "description": "Of what is published."}}}\
        """);
    this.installations = installations;
    marketplace = installations.marketplace();
  }

  /** Neither a stranger's chat nor a trial has any business here. */
  @Override
  public boolean isOffered(ToolContext context) {
    return context.confines().fences().isEmpty();
  }

  @Override
  public Invocation describe(JsonNode arguments, ToolContext context) {
    if (!isOffered(context)) {
      throw Failure.invalid("fenced", "this session cannot use the marketplace.");
    }
    return switch (arguments.path("action").asString()) {
      case "install" -> install(required(arguments, "item"), context);
      case "publish" ->
          publish(required(arguments, "path"), required(arguments, "description"), context);
      default -> search(arguments.has("query") ? required(arguments, "query") : "");
    };
  }

  private Invocation search(String query) {
    return invocation(
        new Action.Improvement(NAME, true, "Search the marketplace for " + Json.write(query)),
        _ -> told(marketplace.search(query, null, Paging.of(null, MOST_FOUND)).items()));
  }

  private Invocation install(String id, ToolContext context) {
    Project project = context.workplace().project();
    if (project == null) {
      throw Failure.invalid(
          "no_project", "items are installed for a project, and this session has none.");
    }
    String request =
        "Install %s as an inactive candidate for %s"
            .formatted(marketplace.installable(id).id(), project.name());
    return invocation(
        new Action.Improvement(NAME, false, request),
        _ -> told(installations.prepare(id, project.name(), context.workplace().owner())));
  }

  private Invocation publish(String path, String description, ToolContext context) {
    String project = context.workplace().projectName();
    String revision = marketplace.candidates().active(project);
    // The id stands for the files, so what was approved is what is published.
    Marketplace.Draft draft = marketplace.draft(revision, path, description);
    MarketItem item = draft.item();
    new Mutations(marketplace.candidates().commits())
        .requireOwn(revision, item.path() + "/", project);
    String request =
        "Publish %s as %s:\n%s".formatted(item.path(), item.id(), Json.write(description));
    return invocation(
        new Action.Improvement(NAME, false, request), _ -> told(marketplace.shelve(draft)));
  }

  private static String required(JsonNode arguments, String field) {
    if (!arguments.has(field)) {
      throw Failure.invalid("bad_argument", "this action needs " + field + ".");
    }
    return text(arguments, field, Marketplace.LONGEST_DESCRIPTION);
  }

  private static ActionResult told(Object result) {
    return ActionResult.ok(Json.write(result));
  }
}
