package dev.reeve.agent.turn;

import dev.reeve.base.config.Config;
import dev.reeve.base.config.RuntimeChain;
import dev.reeve.base.config.RuntimeChain.Link;
import dev.reeve.base.failure.Failure;
import dev.reeve.resource.brain.Role;
import dev.reeve.resource.model.Models;
import dev.reeve.resource.program.Cli;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which runtime a turn starts on: the session's, or else its role's, or else one that works. */
public final class RuntimeChoice {
  private static final Link CLAUDE = new Link("claude", "anthropic", "sonnet");
  private static final Link CODEX = new Link("codex", "openai", "gpt-6.2-sol");

  private final Config config;
  private final Models models;

  public RuntimeChoice(Config config, Models models) {
    this.config = config;
    this.models = models;
  }

  /**
   * Whether it can run is for the caller to find out.
   *
   * @param named the session's runtime string, or a harness's name for its usual model
   * @throws Failure {@code invalid_runtime} or {@code no_provider}
   */
  public RuntimeChain of(Role role, @Nullable String named) {
    if (named == null) {
      return role.runtime() != null ? role.runtime() : usable();
    }
    RuntimeChain chain =
        switch (named) {
          case "native" -> models.defaultRuntime();
          case "claude" -> only(CLAUDE);
          case "codex" -> only(CODEX);
          case "opencode" -> {
            Link usual = models.defaultRuntime().first();
            yield only(new Link(named, usual.provider(), usual.model()));
          }
          default -> RuntimeChain.parse(named);
        };
    return chain.usableWith(config.providers().keySet());
  }

  /** For a process that has not the keys to judge more. Throws {@code invalid_runtime}. */
  public void checkForm(@Nullable String named) {
    if (named != null && !named.equals("native") && Cli.of(named).isEmpty()) {
      var _ = RuntimeChain.parse(named).usableWith(config.providers().keySet());
    }
  }

  /** A key comes before a login, so that logging in moves no role that already runs. */
  private RuntimeChain usable() {
    try {
      return models.defaultRuntime();
    } catch (Failure noKey) {
      return only(
          Stream.of(CLAUDE, CODEX).filter(models::subscribed).findFirst().orElseThrow(() -> noKey));
    }
  }

  private static RuntimeChain only(Link link) {
    return new RuntimeChain(List.of(link));
  }
}
