package dev.reeve.resource.forge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.config.Config.ForgeKind;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.http.Credential;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The user's own credential for a forge's API. Not a record, whose text form would show it. */
final class Login {
  private final String source;
  private final String scheme;
  private final String value;
  private final String secret;

  private Login(String source, String scheme, String value, String secret) {
    if (!value.matches("[!-~]+")) {
      throw Failure.invalid(
          "invalid_key", source + " holds a space, a line break or a character outside ASCII.");
    }
    this.source = source;
    this.scheme = scheme;
    this.value = value;
    this.secret = secret;
  }

  /** The first that the user has. None is ever meant for another host. */
  static Optional<Login> find(ForgeSite site, Remote remote) throws InterruptedException {
    GitAccess access = remote.access();
    for (String name : variables(site, access)) {
      if (!access.variable(name).isEmpty()) {
        return Optional.of(token(name, access.variable(name)));
      }
    }
    if (site.kind() == ForgeKind.GITHUB) {
      Optional<String> stored = access.ghToken(site.authority()).filter(it -> !it.isEmpty());
      if (stored.isPresent()) {
        return Optional.of(token("gh auth token", stored.get()));
      }
    }
    RemoteUrl url = remote.url();
    if (!url.password().isEmpty()) {
      return Optional.of(pair(site, "the remote's URL", url.user(), url.password()));
    }
    Map<String, String> stored =
        access.storedLogin(url.isHttp() ? url : new RemoteUrl(site.page() + ".git"));
    String password = stored.getOrDefault("password", "");
    if (!password.isEmpty()) {
      return Optional.of(
          pair(site, "git's credential helper", stored.getOrDefault("username", ""), password));
    }
    // Both forges take a token in the place of the user's name.
    return url.user().matches("\\w{40,}")
        ? Optional.of(token("the remote's URL", url.user()))
        : Optional.empty();
  }

  /** What to do if there is none. */
  static String advice(ForgeSite site, RemoteUrl url) {
    if (site.tokenEnv() != null) {
      return "set " + site.tokenEnv() + " where Reeve starts";
    }
    return site.isGitHubCom()
        ? "run `gh auth login`, or set GH_TOKEN where Reeve starts"
        : "name a token's variable as token-env under forges." + url.host() + " in reeve.yaml";
  }

  String source() {
    return source;
  }

  String header() {
    return scheme + " " + value;
  }

  /** A server's words for an error message, without the credential. */
  String quote(String words) {
    return Credential.read(Map.of(source, value), source, "").quote(words.replace(secret, "[key]"));
  }

  private static List<String> variables(ForgeSite site, GitAccess access) {
    List<String> names = new ArrayList<>();
    if (site.tokenEnv() != null) {
      names.add(site.tokenEnv());
    }
    if (site.isGitHubCom()) {
      names.addAll(List.of("GH_TOKEN", "GITHUB_TOKEN"));
    } else if (site.kind() == ForgeKind.GITHUB) {
      if (access.variable("GH_HOST").equalsIgnoreCase(site.authority())) {
        names.addAll(List.of("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"));
      }
    } else if (access.variable("GITEA_INSTANCE_URL").replaceFirst("/$", "").equals(site.web())) {
      names.add("GITEA_TOKEN");
    }
    return names;
  }

  private static Login token(String source, String token) {
    return new Login(source, "Bearer", token, token);
  }

  /** GitHub's passwords for git are tokens. Gitea's may be either. */
  private static Login pair(ForgeSite site, String source, String user, String password) {
    if (site.kind() == ForgeKind.GITHUB) {
      return token(source, password.equals("x-oauth-basic") ? user : password);
    }
    String both = Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
    return new Login(source, "Basic", both, password);
  }
}
