package dev.reeve.resource.login;

import dev.reeve.base.config.Suggestion;
import dev.reeve.base.failure.Failure;
import dev.reeve.resource.program.Cli;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A vendor that sells a subscription, as its own CLI knows it. */
enum Issuer {
  CLAUDE(Cli.CLAUDE, "anthropic", "9d1c250a-e61b-44d9-88ed-5944d1962f5e"),
  CODEX(Cli.CODEX, "openai", "app_EMoamEEZ73f0CkXaXp7hrann");

  private final Cli cli;
  private final String provider;
  private final String clientId;

  Issuer(Cli cli, String provider, String clientId) {
    this.cli = cli;
    this.provider = provider;
    this.clientId = clientId;
  }

  static Optional<Issuer> of(String harness) {
    return Arrays.stream(values()).filter(issuer -> issuer.label().equals(harness)).findAny();
  }

  /** For a name that a user typed. Throws {@code unknown_login}. */
  static Issuer named(String name) {
    List<String> names = Arrays.stream(values()).map(Issuer::label).toList();
    return of(name)
        .orElseThrow(() ->
            Failure.notFound(
                "unknown_login",
                "No login is named \"" + name + "\". " + Suggestion.among(name, names)));
  }

  Cli cli() {
    return cli;
  }

  /** The login's name, which is also its harness's. */
  String label() {
    return cli.harness();
  }

  /** The predefined provider whose calls it pays for. */
  String provider() {
    return provider;
  }

  String clientId() {
    return clientId;
  }

  /** In the secret store and among leases. No role can name a secret with a slash in it. */
  String key() {
    return "login/" + label();
  }

  /** The authorization server that the operator has put in the vendor's place. */
  Optional<String> standIn(Map<String, String> environment) {
    String variable = "REEVE_" + label().toUpperCase(Locale.ROOT) + "_LOGIN_URL";
    String url = environment.getOrDefault(variable, "").strip().replaceFirst("/$", "");
    if (!url.matches("(https?://[\\w.:\\[\\]-]+(/[\\w./-]*)?)?")) {
      throw Failure.invalid("invalid_login_url", variable + " must be an http or https URL.");
    }
    return url.isEmpty() ? Optional.empty() : Optional.of(url);
  }

  URI tokenUrl(Map<String, String> environment) {
    return URI.create(server(environment) + (this == CLAUDE ? "/v1/oauth/token" : "/oauth/token"));
  }

  URI revocationUrl(Map<String, String> environment) {
    return URI.create(
        server(environment) + (this == CLAUDE ? "/v1/oauth/token/revoke" : "/oauth/revoke"));
  }

  /** Where the provider's API is, if the operator has not moved it. */
  String apiHost() {
    return this == CLAUDE ? "api.anthropic.com" : "api.openai.com";
  }

  /** Where a subscription's calls go. */
  URI backend() {
    return URI.create(
        this == CLAUDE ? "https://api.anthropic.com" : "https://chatgpt.com/backend-api/codex");
  }

  Failure notLoggedIn(String cause) {
    return Failure.invalid(
        "login_expired",
        "Reeve's %s login %s. Run `reeve login %s`.".formatted(cli.title(), cause, label()));
  }

  private String server(Map<String, String> environment) {
    return standIn(environment)
        .orElse(this == CLAUDE ? "https://platform.claude.com" : "https://auth.openai.com");
  }
}
