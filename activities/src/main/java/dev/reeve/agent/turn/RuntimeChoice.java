package dev.reeve.agent.turn;

import dev.reeve.base.config.Config;
import dev.reeve.base.config.RuntimeChain;
import dev.reeve.base.config.RuntimeChain.Link;
import dev.reeve.base.config.Suggestion;
import dev.reeve.base.failure.Failure;
import dev.reeve.resource.brain.Role;
import dev.reeve.resource.model.Models;
import dev.reeve.resource.program.Cli;
import dev.reeve.resource.program.Programs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which runtime a turn starts on: the session's, or else its role's, or else one that works. */
public final class RuntimeChoice {
  private static final List<String> HARNESSES =
      List.of("native", "claude", "codex", "opencode", "runner");
  private static final Link CLAUDE = new Link("claude", "anthropic", "sonnet");
  private static final Link CODEX = new Link("codex", "openai", "gpt-6.2-sol");

  private final Config config;
  private final Models models;
  private final Programs programs;

  public RuntimeChoice(Config config, Models models, Programs programs) {
    this.config = config;
    this.models = models;
    this.programs = programs;
  }

  /** As {@link #of}, but throws the first link's failure if a turn could start on none now. */
  public RuntimeChain usable(Role role, @Nullable String named) {
    RuntimeChain runtime = of(role, named);
    if (RuntimeChain.NO_MODEL.equals(named)) {
      return runtime;
    }
    List<Failure> failures = new ArrayList<>();
    for (Link link : runtime.links()) {
      try {
        var _ = models.open(link);
        Cli.of(link.harness()).ifPresent(programs::require);
        return runtime;
      } catch (Failure unusable) {
        failures.add(unusable);
      }
    }
    throw failures.getFirst();
  }

  /**
   * Whether it can run is for the caller to find out.
   *
   * @param named the session's runtime string, or a harness's name for its usual model
   * @throws Failure {@code invalid_runtime} or {@code no_provider}
   */
  public RuntimeChain of(Role role, @Nullable String named) {
    if (named == null) {
      return role.runtime() != null ? role.runtime() : whicheverWorks();
    }
    checkForm(named);
    return switch (named) {
      case "native" -> models.defaultRuntime();
      case "claude" -> only(CLAUDE);
      case "codex" -> only(CODEX);
      case "opencode", "runner" -> {
        Link usual = models.defaultRuntime().first();
        yield only(new Link(named, usual.provider(), usual.model()));
      }
      default -> RuntimeChain.parse(named);
    };
  }

  /** For a process that has not the keys to judge more. Throws {@code invalid_runtime}. */
  public void checkForm(@Nullable String named) {
    if (named == null || HARNESSES.contains(named) || named.equals(RuntimeChain.NO_MODEL)) {
      return;
    }
    Optional<String> meant = Suggestion.nearest(named, HARNESSES);
    if (meant.isPresent()) {
      throw Failure.invalid(
          "invalid_runtime",
          "There is no harness \"" + named + "\". Did you mean \"" + meant.get() + "\"?");
    }
    var _ = RuntimeChain.parse(named).usableWith(config.providers().keySet());
  }

  /** A key comes before a login, so that logging in moves no role that already runs. */
  private RuntimeChain whicheverWorks() {
    try {
      return models.defaultRuntime();
    } catch (Failure noKey) {
      List<Link> paid = Stream.of(CLAUDE, CODEX).filter(models::subscribed).toList();
      return only(
          paid.stream()
              .filter(link -> programs.find(Cli.named(link.harness())).isPresent())
              .findFirst()
              .or(() -> paid.stream().findFirst())
              .orElseThrow(() -> noKey));
    }
  }

  private static RuntimeChain only(Link link) {
    return new RuntimeChain(List.of(link));
  }
}
