package dev.reeve.agent.prefix;

import dev.reeve.agent.turn.RuntimeChoice;
import dev.reeve.base.config.RuntimeChain.Link;
import dev.reeve.base.failure.Failure;
import dev.reeve.resource.brain.Brain;
import dev.reeve.resource.brain.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** A role's prefix on each runtime that it is asked for. */
public final class Prefixes {
  /** What is measured for a role that has no runtime yet, for want of a key. */
  private static final Link USUAL = new Link("native", "anthropic", "sonnet");

  private final Brain brain;
  private final RuntimeChoice runtimes;
  private final Capture capture;

  /** A CLI takes up to 600 MB, so further captures wait. */
  private final Semaphore captures = new Semaphore(4, true);

  public Prefixes(Brain brain, RuntimeChoice runtimes, Capture capture) {
    this.brain = brain;
    this.runtimes = runtimes;
    this.capture = capture;
  }

  /**
   * One report for each link of the runtime.
   *
   * @param runtime in the place of the role's: a runtime, a harness, or {@code all}
   * @param project null for a scratch workspace
   */
  public List<PrefixReport> of(String roleName, @Nullable String runtime, @Nullable String project)
      throws InterruptedException {
    Role role = brain.role(roleName);
    List<Link> links = links(role, runtime);
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Future<PrefixReport>> started =
          links.stream().map(link -> threads.submit(() -> report(role, link, project))).toList();
      List<PrefixReport> reports = new ArrayList<>();
      for (Future<PrefixReport> report : started) {
        reports.add(report.get());
      }
      return reports;
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    }
  }

  private PrefixReport report(Role role, Link link, @Nullable String project)
      throws InterruptedException {
    captures.acquire();
    try {
      return capture.report(role, link, project);
    } finally {
      captures.release();
    }
  }

  private List<Link> links(Role role, @Nullable String runtime) {
    List<String> harnesses = List.of("native", "claude", "codex", "opencode");
    if (runtime == null) {
      return own(role);
    }
    if (runtime.equals("all")) {
      return harnesses.stream().map(harness -> on(harness, role)).toList();
    }
    return harnesses.contains(runtime)
        ? List.of(on(runtime, role))
        : runtimes.of(role, runtime).links();
  }

  /** The role's link for a harness, else its first model if the harness can speak to any. */
  private Link on(String harness, Role role) {
    List<Link> own = own(role);
    Link first = own.getFirst();
    return own.stream()
        .filter(link -> link.harness().equals(harness))
        .findFirst()
        .orElseGet(() ->
            harness.equals("native") || harness.equals("opencode")
                ? new Link(harness, first.provider(), first.model())
                : runtimes.of(role, harness).first());
  }

  private List<Link> own(Role role) {
    try {
      return runtimes.of(role, null).links();
    } catch (Failure failure) {
      if (!failure.code().equals("no_provider")) {
        throw failure;
      }
      return List.of(USUAL);
    }
  }
}
