package dev.reeve.agent.context;

import dev.reeve.record.action.Reach;
import dev.reeve.resource.brain.Role;
import dev.reeve.resource.project.Workplace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * What the model reads first: the role's prompt, where it works, and the workspace's instructions,
 * and the skills. Those are text alone, and grant nothing.
 */
public final class SystemPrompt {
  private SystemPrompt() {}

  /** Whatever of the workspace's files has to be left out is told to {@code notices}. */
  public static String of(Role role, Workplace workplace, Consumer<String> notices) {
    var prompt = new StringBuilder(role.prompt().strip());
    if (!role.tools().isEmpty()) {
      prompt.append("\n\n").append(surroundings(role, workplace));
    }
    prompt.append(instructions(Instructions.of(workplace, notices)));
    return prompt.append(skills(role, workplace, notices)).toString().strip();
  }

  /** The catalog with which the prompt ends. Empty if there are no skills. */
  public static String skills(Role role, Workplace workplace, Consumer<String> notices) {
    return Skills.catalog(role, workplace, notices);
  }

  private static String surroundings(Role role, Workplace workplace) {
    String network =
        switch (role.network()) {
          case Reach.None _ -> "There is no network.";
          case Reach.Hosts hosts ->
              "The only hosts in reach are " + String.join(", ", hosts.entries()) + ".";
          case Reach.Asking _ ->
              "The network is reached through a proxy, which package managers are set up to use."
                  + " Each new host needs a person's approval, so use few. If one is refused"
                  + " meanwhile, you will be told the answer after the command.";
          case Reach.Unrestricted _ -> "Public hosts are in reach through a proxy.";
        };
    String publishing =
        role.hasTool("open_pull_request") && workplace.project() != null
            ? " git push does not work: to propose commits, use open_pull_request."
            : "";
    return """
    # Where you work

    Your tools run in a jail, without Docker or SSH. The workspace is %s. Files for the user that do not belong there go in %s. %s
    Files that may hold secrets, such as .env, appear empty and cannot be changed.%s
    A call may be denied or may wait for a person's approval. Do not work around a denial.\
    """
        .formatted(workplace.workspace(), workplace.artifacts(), network, publishing);
  }

  private static String instructions(List<Instructions.Document> documents) {
    var sections = new StringBuilder();
    List<String> unread = new ArrayList<>();
    for (Instructions.Document document : documents) {
      if (document.text().isEmpty()) {
        unread.add("- " + document.path());
        continue;
      }
      sections.append("\n\n# The workspace's ").append(document.path()).append("\n\n");
      if (document.isNested()) {
        sections.append(
            "This applies within %s/ alone, and there it outranks the files above it.\n\n"
                .formatted(document.scope()));
      }
      sections.append(document.text());
    }
    if (!unread.isEmpty()) {
      sections
          .append("\n\n# The workspace's other instructions\n\n")
          .append("Read one before you work in its directory.\n\n")
          .append(String.join("\n", unread));
    }
    return sections.toString();
  }
}
