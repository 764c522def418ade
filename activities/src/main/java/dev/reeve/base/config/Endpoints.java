package dev.reeve.base.config;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.regex.Pattern;

/** Reads addresses and the names of credentials. No error repeats the value. */
public final class Endpoints {
  private static final int MAX_PORT = 65_535;

  /** Lower case, or a long run with digits in it, is how keys look and variables do not. */
  private static final Pattern VARIABLE =
      Pattern.compile("(?!(?=.*\\d).*[A-Z0-9]{20})[A-Z_][A-Z0-9_]*");

  private static final int LONGEST_VARIABLE = 64;
  private static final Pattern HOST_AND_PORT =
      Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:]+]):\\d{1,5}");

  private Endpoints() {}

  public static URI httpUrl(YamlValue value) {
    String expected = "expected a URL that starts with http:// or https://.";
    URI url;
    try {
      url = new URI(value.text());
    } catch (URISyntaxException e) {
      throw value.error(expected + " " + e.getReason() + ".");
    }
    boolean http = "http".equals(url.getScheme()) || "https".equals(url.getScheme());
    if (!http || url.getHost() == null || url.getPort() > MAX_PORT) {
      throw value.error(expected);
    }
    if (url.getUserInfo() != null) {
      throw value.error("keep credentials out of the URL, and name a variable that holds them.");
    }
    return url;
  }

  static String variableName(YamlValue value) {
    String name = value.text();
    if (name.length() > LONGEST_VARIABLE || !VARIABLE.matcher(name).matches()) {
      throw value.error(
          "expected the name of an environment variable, in capitals and without $, such as"
              + " MY_API_KEY. The key itself belongs in that variable, not in this file.");
    }
    return name;
  }

  static String postgresUrl(YamlValue value) {
    if (!value.text().startsWith("jdbc:postgresql:")) {
      throw value.error("expected a URL such as jdbc:postgresql://host:5432/reeve?user=reeve.");
    }
    return value.text();
  }

  static String redisUrl(YamlValue value) {
    if (!value.text().matches("rediss?://\\S+")) {
      throw value.error("expected a URL such as redis://host:6379.");
    }
    return value.text();
  }

  static String hostAndPort(YamlValue value) {
    String address = value.text();
    if (!HOST_AND_PORT.matcher(address).matches()
        || Integer.parseInt(address.substring(address.lastIndexOf(':') + 1)) > MAX_PORT) {
      throw value.error("expected host:port, such as temporal.internal:7233.");
    }
    return address;
  }
}
