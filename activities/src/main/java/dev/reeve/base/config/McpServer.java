package dev.reeve.base.config;

import static java.util.Collections.unmodifiableMap;

import com.google.common.collect.Maps;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How to reach an MCP server.
 *
 * @param timeout for one call
 * @param stored the secret that holds its values, if they are not the ones given here
 */
public record McpServer(
    String name,
    Place place,
    Duration timeout,
    Elicitation elicitation,
    Values values,
    @Nullable String stored) {

  /** Where it runs. */
  public sealed interface Place {}

  /** A Streamable HTTP endpoint, with the variable that holds its bearer token if it has one. */
  public record Remote(URI url, @Nullable String tokenEnv, OAuth oauth) implements Place {}

  /** A program that speaks on its standard streams, and what its jail is given. */
  public record Local(
      String command, List<String> network, List<Path> readOnly, List<Path> writable)
      implements Place {
    /** As an entry of {@code network}, every public address. */
    public static final String UNRESTRICTED = "unrestricted";
  }

  /** What becomes of a form that the server asks its user to fill in. */
  public enum Elicitation {
    NONE,
    DEFAULTS
  }

  /** Whether a person signs in, or the client stands for itself. */
  public enum Grant {
    AUTHORIZATION_CODE,
    CLIENT_CREDENTIALS
  }

  /** What discovery cannot find out. */
  public record OAuth(
      Grant grant,
      @Nullable String clientId,
      @Nullable URI clientMetadataUrl,
      @Nullable URI redirectUri,
      @Nullable String issuer,
      List<String> scopes) {}

  /**
   * The settings that may be secrets.
   *
   * @param query that of the URL, undecoded
   */
  public record Values(
      List<String> args,
      Map<String, String> env,
      Map<String, String> headers,
      @Nullable String query,
      @Nullable String clientSecret,
      @Nullable String privateKey) {
    public static final Values NONE = new Values(List.of(), Map.of(), Map.of(), null, null, null);

    public Values map(UnaryOperator<String> change) {
      return new Values(
          args.stream().map(change).toList(),
          unmodifiableMap(new LinkedHashMap<>(Maps.transformValues(env, change::apply))),
          unmodifiableMap(new LinkedHashMap<>(Maps.transformValues(headers, change::apply))),
          query,
          clientSecret == null ? null : change.apply(clientSecret),
          privateKey == null ? null : change.apply(privateKey));
    }

    @Override
    public String toString() {
      return "Values";
    }
  }

  /** Where its calls go, as rules see it. A local one has none. */
  public String host() {
    return place instanceof Remote remote ? String.valueOf(remote.url().getHost()) : "";
  }
}
