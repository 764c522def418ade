package dev.reeve.base.http;

import dev.reeve.base.failure.Failure;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hc.client5.http.auth.AuthScope;
import org.apache.hc.client5.http.auth.Credentials;
import org.apache.hc.client5.http.auth.CredentialsProvider;
import org.apache.hc.client5.http.auth.UsernamePasswordCredentials;
import org.apache.hc.client5.http.impl.auth.BasicCredentialsProvider;
import org.apache.hc.client5.http.impl.routing.DefaultRoutePlanner;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;

/** Routes by {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY}. Loopback is direct. */
final class Proxies extends DefaultRoutePlanner {
  private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d+){3}|\\[?::1]?");

  private final Map<String, HttpHost> byScheme = new HashMap<>();
  private final Map<HttpHost, Credentials> logins = new HashMap<>();
  private final List<String> exempt;

  Proxies(Map<String, String> environment) {
    super(null);
    for (String scheme : List.of("http", "https")) {
      String address = setting(environment, scheme + "_proxy");
      if (!address.isEmpty()) {
        add(scheme, parse(scheme, address));
      }
    }
    exempt =
        Arrays.stream(setting(environment, "no_proxy").toLowerCase(Locale.ROOT).split("[,\\s]+"))
            .map(entry -> entry.replaceFirst("^\\*?\\.", ""))
            .filter(entry -> !entry.isEmpty())
            .toList();
  }

  boolean needLogin() {
    return !logins.isEmpty();
  }

  CredentialsProvider logins() {
    var provider = new BasicCredentialsProvider();
    logins.forEach((proxy, login) -> provider.setCredentials(new AuthScope(proxy), login));
    return provider;
  }

  @Override
  protected @Nullable HttpHost determineProxy(HttpHost target, @Nullable HttpContext context) {
    HttpHost proxy = byScheme.get(target.getSchemeName());
    return proxy == null || isDirect(target) ? null : proxy;
  }

  private boolean isDirect(HttpHost target) {
    String host = target.getHostName().toLowerCase(Locale.ROOT);
    int usualPort = target.getSchemeName().equals("https") ? 443 : 80;
    String withPort = host + ":" + (target.getPort() < 0 ? usualPort : target.getPort());
    return LOOPBACK.matcher(host).matches()
        || exempt.stream().anyMatch(entry -> covers(entry, host) || covers(entry, withPort));
  }

  private static boolean covers(String entry, String host) {
    return entry.equals("*") || host.equals(entry) || host.endsWith("." + entry);
  }

  private void add(String scheme, URI address) {
    var proxy = new HttpHost(address.getScheme(), address.getHost(), address.getPort());
    byScheme.put(scheme, proxy);
    if (address.getUserInfo() != null) {
      String[] login = address.getUserInfo().split(":", 2);
      String password = login.length == 2 ? login[1] : "";
      logins.put(proxy, new UsernamePasswordCredentials(login[0], password.toCharArray()));
    }
  }

  private static URI parse(String scheme, String address) {
    try {
      var uri = new URI(address.contains("://") ? address : "http://" + address);
      if (uri.getHost() != null && List.of("http", "https").contains(uri.getScheme())) {
        return uri;
      }
    } catch (URISyntaxException _) {
      // Its message quotes the address, which may hold a password.
    }
    throw Failure.invalid(
        "invalid_proxy",
        scheme.toUpperCase(Locale.ROOT)
            + "_PROXY must look like http://[user:password@]host:port.");
  }

  private static String setting(Map<String, String> environment, String name) {
    String lower = environment.getOrDefault(name, "").strip();
    return lower.isEmpty()
        ? environment.getOrDefault(name.toUpperCase(Locale.ROOT), "").strip()
        : lower;
  }
}
