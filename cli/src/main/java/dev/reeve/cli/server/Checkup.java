package dev.reeve.cli.server;

import dev.reeve.agent.build.Builds;
import dev.reeve.agent.build.Diagnosis;
import dev.reeve.assembly.BuildsFeature;
import dev.reeve.assembly.Resources;
import dev.reeve.assembly.TelegramFeature;
import dev.reeve.base.config.Config;
import dev.reeve.base.config.TelegramSettings;
import dev.reeve.base.failure.Failure;
import dev.reeve.cli.rest.Background;
import dev.reeve.resource.brain.Role;
import dev.reeve.resource.mcp.McpServers;
import dev.reeve.resource.oauth.Tokens;
import dev.reeve.resource.program.Cli;
import dev.reeve.resource.program.Installation;
import dev.reeve.resource.program.Programs;
import dev.reeve.resource.revision.LastRound;
import dev.reeve.resource.revision.Repository;
import dev.reeve.resource.revision.Sync;
import dev.reeve.stack.RunningServer;
import dev.reeve.stack.StackFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tries what a turn would need, with this command's environment, and starts no server. */
final class Checkup {
  enum Status {
    OK,
    WARN,
    FAIL
  }

  record Finding(String name, Status status, String detail) {}

  private interface Check {
    /** Returns what was found, or throws what is wrong. */
    String run() throws InterruptedException;
  }

  private static final List<String> PROGRAMS =
      List.of("postgres", "redis-server", "temporal", "bwrap", "socat", "rg", "git");

  /** These cost some roles or tools, and may be as the operator wants. */
  private static final Set<String> MERE_WARNINGS =
      Set.of(
          "no_provider",
          "missing_key",
          McpServers.NEEDS_REEVE,
          Tokens.CONSENT_NEEDED,
          "harness_missing");

  private final Host host;
  private final @Nullable Path project;
  private final List<Finding> findings = new ArrayList<>();

  /** Without a {@code project}, the current directory is checked if it looks like one. */
  Checkup(Host host, @Nullable Path project) {
    this.host = host;
    this.project = project;
  }

  List<Finding> run() throws InterruptedException {
    check("tools", this::tools);
    check("server", this::server);
    if (host.home().hasUnappliedConfig()) {
      findings.add(new Finding("configuration", Status.WARN, Background.UNAPPLIED_CONFIG));
    }
    if (check("home", this::home)) {
      Config config = host.prepare();
      try (Resources resources = host.resources(config, Set::of)) {
        checkWith(resources, config);
      }
    }
    return findings;
  }

  private void checkWith(Resources resources, Config config) throws InterruptedException {
    boolean canJail = check("jail", resources.jails()::probe);
    if (canJail) {
      checkHarnesses(resources.programs());
    }
    for (String name : resources.brain().roleNames()) {
      check("role " + name, () -> role(resources, name));
    }
    check(
        "policy model",
        () ->
            config.policy().model() == null
                ? "none, so a person is asked in its place"
                : resources.models().open(config.policy().model().first()).runtime().toString());
    new LastRound(
            new Repository(resources.site().tools().resolve("bin/git"), resources.site().brain()))
        .read()
        .map(Sync.Status::problem)
        .ifPresent(problem -> findings.add(new Finding("brain sync", Status.WARN, problem)));
    for (String server : config.mcp().names()) {
      check("mcp " + server, () -> resources.mcp().tools(server).size() + " tools");
    }
    TelegramSettings telegram = config.telegram();
    if (telegram != null) {
      check("telegram", () -> TelegramFeature.check(resources, telegram));
    }
    if (canJail) {
      checkProject(BuildsFeature.builds(resources));
    }
  }

  /** One that is missing is a fault only in the roles that name it. */
  private void checkHarnesses(Programs programs) throws InterruptedException {
    for (Cli cli : Cli.values()) {
      Installation found = Installation.of(cli, programs);
      String name = "harness " + cli.harness();
      String where = found.version() + " at " + found.path();
      if (found.error() != null) {
        findings.add(
            new Finding(name, found.path() == null ? Status.OK : Status.WARN, found.error()));
      } else if (cli.pinnedVersion().equals(found.version())) {
        findings.add(new Finding(name, Status.OK, where));
      } else {
        String advice =
            "%s. Reeve is tested with %s, which `reeve harness install %s` gets."
                .formatted(where, cli.pinnedVersion(), cli.harness());
        findings.add(new Finding(name, Status.WARN, advice));
      }
    }
  }

  private void checkProject(Builds builds) throws InterruptedException {
    Path directory = (project == null ? Path.of("") : project).toAbsolutePath();
    if (project == null && !builds.isProject(directory)) {
      return;
    }
    try {
      Path real = directory.toRealPath();
      if (!Files.isDirectory(real)) {
        throw new NotDirectoryException(real.toString());
      }
      Diagnosis diagnosis = builds.diagnose(real);
      String registries = String.join(", ", diagnosis.registries());
      findings.add(new Finding("project", Status.OK, real.toString()));
      findings.add(
          new Finding("registries", Status.OK, registries.isEmpty() ? "none found" : registries));
      for (Diagnosis.Obstacle obstacle : diagnosis.obstacles()) {
        findings.add(new Finding(obstacle.topic(), Status.WARN, obstacle.explanation()));
      }
    } catch (IOException _) {
      findings.add(new Finding("project", Status.FAIL, directory + " is not a directory."));
    } catch (Failure failure) {
      findings.add(new Finding("project", Status.WARN, failure.getMessage()));
    }
  }

  private String tools() {
    PROGRAMS.forEach(host.tools()::program);
    return host.tools().prefix().toString();
  }

  private String server() {
    Optional<RunningServer> running = host.home().runningServer();
    if (running.isPresent()) {
      return "running at " + running.get().url();
    }
    host.requireFreePort();
    return "not running, and port " + host.port() + " is free";
  }

  private String home() {
    var _ = host.prepare();
    return host.home().root().toString();
  }

  private static String role(Resources resources, String name) {
    Role role = resources.brain().role(name);
    return resources.usableRuntime(role) + ", " + role.rules().size() + " rules";
  }

  private boolean check(String name, Check check) throws InterruptedException {
    try {
      findings.add(new Finding(name, Status.OK, check.run()));
      return true;
    } catch (Failure failure) {
      findings.add(
          new Finding(
              name,
              MERE_WARNINGS.contains(failure.code()) ? Status.WARN : Status.FAIL,
              failure.getMessage()));
    } catch (StackFailure failure) {
      findings.add(new Finding(name, Status.FAIL, failure.getMessage()));
    }
    return false;
  }
}
