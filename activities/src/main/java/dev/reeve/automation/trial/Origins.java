package dev.reeve.automation.trial;

import dev.reeve.agent.workspace.JailedGit;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.host.Errands;
import dev.reeve.record.host.Route;
import dev.reeve.resource.project.ProjectHosts;
import dev.reeve.resource.project.Projects;
import dev.reeve.sandbox.Mount;
import java.nio.file.Path;
import java.util.List;

/**
 * The repositories that trials start from. Agents have written to them, so only a jailed git opens
 * one: on the host, it could be led to the brain's objects.
 */
public final class Origins {
  private static final String HEAD =
      "if [ -e .git ]; then git rev-parse --quiet --verify 'HEAD^{commit}' || true; fi";

  /** Only that commit's history, since a stash or a past run's branch may hold the answer. */
  private static final String COPY =
      """
      read -r target; read -r commit
      source=$PWD format=$(git rev-parse --show-object-format)
      cd "$target"
      git init -q -b trial --template= --object-format="$format"
      git fetch -q --update-head-ok --update-shallow --no-write-fetch-head --no-auto-maintenance \\
        "$source" "$commit:refs/heads/trial"
      git reset -q --hard
      git config user.name Reeve
      git config user.email reeve@localhost
      """;

  private final Projects projects;
  private final ProjectHosts hosts;
  private final JailedGit git;
  private final Errands.Errand<String, Fixture.Origin> head;

  public Origins(Projects projects, ProjectHosts hosts, Errands errands, JailedGit git) {
    this.projects = projects;
    this.hosts = hosts;
    this.git = git;
    head = errands.define("head of project", String.class, Fixture.Origin.class, this::here);
  }

  Projects projects() {
    return projects;
  }

  /** The project as it is committed now. */
  Fixture.Origin of(String project) throws InterruptedException {
    return switch (hosts.route(project)) {
      case Route.Here _ -> here(project);
      case Route.There(String host) -> head.askOf(host, project);
      case Route.Nowhere nowhere -> throw nowhere.failure();
    };
  }

  private Fixture.Origin here(String project) throws InterruptedException {
    String directory = projects.here(project).path();
    return git.lines(Path.of(directory), HEAD).stream()
        .findFirst()
        .map(commit -> new Fixture.Origin(directory, commit))
        .orElseThrow(() ->
            Failure.invalid(
                "no_repository",
                "A trial works on a clone, so the project %s must be the root of a git repository with a commit."
                    .formatted(project)));
  }

  /** Into an empty directory, which is named by its real path. */
  void copy(Fixture.Origin origin, Path workspace) throws InterruptedException {
    var _ =
        git.run(
            Path.of(origin.directory()),
            List.of(Mount.writable(workspace)),
            COPY,
            List.of(workspace.toString(), origin.commit()),
            new byte[0]);
  }
}
