package dev.reeve.resource.forge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A remote's address, in any form that git takes. Its text form holds no credential. */
final class RemoteUrl {
  private static final Pattern WITH_SCHEME =
      Pattern.compile(
          "(?<scheme>[A-Za-z][A-Za-z0-9+.-]*)://(?:(?<login>[^/]*)@)?"
              + "(?<host>\\[[^]/]*]|[^:/]*)(?::(?<port>\\d*))?(?<path>/.*)?");
  private static final Pattern LIKE_SCP =
      Pattern.compile("(?:(?<login>[^/:]*)@)?(?<host>\\[[^]/]*]|[^:/@]+):(?!:|//)(?<path>.*)");
  private static final Pattern ANY_LOGIN = Pattern.compile("(?<=://)\\S*@");

  private final String text;
  private final String scheme;
  private final String login;
  private final String host;
  private final String port;
  private final String path;

  RemoteUrl(String text) {
    this.text = text;
    Matcher url = WITH_SCHEME.matcher(text);
    Matcher scp = LIKE_SCP.matcher(text);
    if (url.matches() || scp.matches()) {
      Matcher parts = url.matches() ? url : scp;
      scheme = url.matches() ? part(url, "scheme").toLowerCase(Locale.ROOT) : "ssh";
      port = url.matches() ? part(url, "port") : "";
      login = part(parts, "login");
      host = part(parts, "host").toLowerCase(Locale.ROOT);
      path = part(parts, "path");
    } else {
      // git hands anything else with a colon before its first slash to a remote helper.
      scheme = text.matches("[^/]*:.*") ? "helper" : "file";
      login = "";
      host = "";
      port = "";
      path = text;
    }
  }

  /** For git alone. */
  String withCredentials() {
    return text;
  }

  Optional<String> localPath() {
    return scheme.equals("file") ? Optional.of(path) : Optional.empty();
  }

  String host() {
    return host;
  }

  String hostAndPort() {
    return port.isEmpty() ? host : host + ":" + port;
  }

  boolean isHttp() {
    return scheme.equals("http") || scheme.equals("https");
  }

  /** {@code owner/name}, if the path ends in such. */
  Optional<String> repository() {
    List<String> names = names();
    return host.isEmpty() || names.size() < 2
        ? Optional.empty()
        : Optional.of(String.join("/", names.subList(names.size() - 2, names.size())))
            .filter(name -> name.matches("[\\w.-]+/[\\w.-]+"));
  }

  /** Where a forge on this host would serve its pages. Requires a {@link #repository}. */
  String site() {
    if (!isHttp()) {
      return "https://" + host;
    }
    List<String> names = names();
    var site = new StringBuilder(scheme + "://" + hostAndPort());
    names.subList(0, names.size() - 2).forEach(name -> site.append('/').append(name));
    return site.toString();
  }

  String user() {
    return isHttp() ? decoded(login.split(":", 2)[0]) : "";
  }

  String password() {
    return isHttp() && login.contains(":") ? decoded(login.split(":", 2)[1]) : "";
  }

  /** What git said, without this or any other address's credentials. */
  String redact(String words) {
    String redacted = ANY_LOGIN.matcher(words).replaceAll("");
    return password().isEmpty() ? redacted : redacted.replace(password(), "[key]");
  }

  @Override
  public String toString() {
    return ANY_LOGIN.matcher(text.replace(" ", "%20")).replaceAll("");
  }

  private List<String> names() {
    return Pattern.compile("/")
        .splitAsStream(path.replaceFirst("(\\.git)?/*$", ""))
        .filter(name -> !name.isEmpty())
        .toList();
  }

  private static String decoded(String text) {
    return URLDecoder.decode(
        text.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
  }

  private static String part(Matcher parts, String name) {
    return Optional.ofNullable(parts.group(name)).orElse("");
  }
}
