package dev.reeve.agent.pullrequest;

import dev.reeve.agent.tool.BuiltIn;
import dev.reeve.agent.tool.ToolContext;
import dev.reeve.base.failure.Failure;
import dev.reeve.resource.project.Project;
import tools.jackson.databind.JsonNode;

/** Proposes the commit at HEAD, from the host and with the user's own git access. */
public final class OpenPullRequestTool extends BuiltIn {
  static final String NAME = "open_pull_request";

  /** Gitea keeps 255 characters of a title, and GitHub 65,536 of a body. */
  static final int LONGEST_BODY = 60_000;

  private final Drafts drafts;
  private final Publisher publisher;

  public OpenPullRequestTool(Drafts drafts, Publisher publisher) {
    super(
        NAME,
        """
        Push the commit at HEAD to a branch of this session's and open a pull request, or update \
        the one that is open. Commit first; do not run git push, which has no access. A person \
        reads the diff before it goes, so call it once, when the work is done and checked.\
        """,
        """
        {"type": "object", "additionalProperties": false, "required": ["title"],
         "properties": {
          "title": {"type": "string", "minLength": 1, "maxLength": 250},
          "body": {"type": "string", "maxLength": %d,
            "description": "Markdown: what changed, why, and how it was checked."},
          "base": {"type": "string", "maxLength": 200,
            "description": "The branch to merge into. By default the one that the work started from."},
          "leave_uncommitted": {"type": "boolean",
            "description": "Go ahead although some files are not committed."}}}\
        """
            .formatted(LONGEST_BODY));
    this.drafts = drafts;
    this.publisher = publisher;
  }

  @Override
  public boolean isOffered(ToolContext context) {
    Project project = context.workplace().project();
    return project != null && ProjectRemotes.isRepository(project);
  }

  @Override
  public Invocation describe(JsonNode arguments, ToolContext context) throws InterruptedException {
    String title = stripped(arguments, "title");
    if (title.lines().count() != 1) {
      throw Failure.invalid("bad_argument", "title must be one line of text.");
    }
    String base = stripped(arguments, "base");
    var request =
        new Drafts.Request(
            title,
            stripped(arguments, "body"),
            base.isEmpty() ? null : base,
            arguments.path("leave_uncommitted").asBoolean(false));
    Drafts.Draft draft = drafts.of(request, context);
    return new Invocation(draft.action(), _ -> publisher.publish(draft, context.workplace()));
  }

  /** The schema limits each length. */
  private static String stripped(JsonNode arguments, String field) {
    return arguments.hasNonNull(field) ? text(arguments, field, Integer.MAX_VALUE).strip() : "";
  }
}
