package dev.reeve.base.config;

import dev.reeve.sandbox.ContainerSettings;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The operator's reeve.yaml, with defaults and the predefined providers filled in.
 *
 * @param prices by {@code provider/model}; the operator's own entries only
 * @param embeddings null for the built-in model
 */
public record Config(
    Map<String, Provider> providers,
    Map<String, Price> prices,
    McpCatalog mcp,
    Map<String, Forge> forges,
    Policy policy,
    Jail sandbox,
    Servers servers,
    @Nullable EmbeddingSettings embeddings,
    Timing timing,
    AdmissionSettings admission,
    BrainSettings brain,
    RetentionSettings retention,
    ObservabilitySettings observability,
    @Nullable TelegramSettings telegram) {

  /** The wire protocol of a provider. */
  public enum Api {
    OPENAI_CHAT,
    OPENAI_RESPONSES,
    ANTHROPIC
  }

  /** Where models are served. The token limits are null where the model's own should apply. */
  public record Provider(
      String name,
      Api api,
      URI baseUrl,
      @Nullable String apiKeyEnv,
      @Nullable Integer contextTokens,
      @Nullable Integer maxOutputTokens) {}

  /** US dollars per million tokens. */
  public record Price(
      BigDecimal input, BigDecimal output, BigDecimal cacheRead, BigDecimal cacheWrite) {}

  /** What happens to an action when the policy model fails or cannot decide. */
  public enum Uncertainty {
    DENY,
    ASK
  }

  /** The fast policy model. Without one, a person is asked in its place. */
  public record Policy(@Nullable RuntimeChain model, Uncertainty uncertainty, Duration timeout) {}

  /** The limits, extra mounts and extra variables of every jailed process. */
  public record Jail(
      Duration processTimeout,
      List<Path> readOnly,
      List<Path> writable,
      Map<String, String> env,
      @Nullable ContainerSettings containers) {
    /** On bubblewrap. */
    public Jail(
        Duration processTimeout,
        List<Path> readOnly,
        List<Path> writable,
        Map<String, String> env) {
      this(processTimeout, readOnly, writable, env, null);
    }
  }

  /** Which API a forge has. */
  public enum ForgeKind {
    GITHUB,
    GITEA
  }

  /**
   * Where pull requests are opened for the remotes on one host. What is null has its kind's
   * default.
   */
  public record Forge(
      String host, ForgeKind kind, @Nullable URI apiUrl, @Nullable String tokenEnv) {}

  /** Addresses of outside servers. Each one that is null is embedded. */
  public record Servers(
      @Nullable String postgresUrl,
      @Nullable String redisUrl,
      @Nullable String temporalAddress,
      String temporalNamespace,
      ServerSettings settings) {}

  /**
   * How soon lost work is noticed.
   *
   * @param sweep between looks for lost wakes and expired cards
   * @param heartbeatTimeout before a silent worker's turn moves to another
   * @param heartbeatingTurns in one worker, beyond which long turns stay under its lease
   * @param idle before the workflow of a quiet session completes
   * @param connectionWait for which a connection is held while a person is asked about its host
   * @param harnessSilence before a vendor's CLI that owes the next step is killed
   * @param harnessWarm for which an idle CLI is kept for its session's next turn
   * @param drain for which a worker that is told to stop lets each turn finish its step
   */
  public record Timing(
      Duration sweep,
      Duration heartbeatTimeout,
      int heartbeatingTurns,
      Duration idle,
      Duration connectionWait,
      Duration harnessSilence,
      Duration harnessWarm,
      Duration drain) {}
}
