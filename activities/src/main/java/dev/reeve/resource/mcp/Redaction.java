package dev.reeve.resource.mcp;

import dev.reeve.base.config.McpServer;
import dev.reeve.base.http.Credential;
import dev.reeve.sandbox.Masks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Keeps the keys that a server was given out of what it says back. */
final class Redaction {
  private static final int TOKENS_KEPT = 8;
  private static final Pattern SECRET_NAME =
      Pattern.compile(
          "(?i)key|token|secret|passw|credential|auth(?!or(?!i[sz]))|cookie|\\bpat\\b|_pat\\b|_pass\\b");
  private static final Pattern RANDOM =
      Pattern.compile("(?=.*\\d)(?=.*[A-Za-z])[\\w+=-][\\w+/=-]{19,}");
  private static final Pattern URL_PASSWORD = Pattern.compile("://[^/:@\\s]*+:([^@\\s]++)@");
  private static final Pattern SCHEME = Pattern.compile("(?i)^(bearer|basic|token) +");

  private final String server;
  private final List<String> secrets;
  private final List<String> tokens;
  private final Masks masks;

  private Redaction(String server, List<String> secrets, List<String> tokens) {
    Map<String, String> standIns = new HashMap<>();
    Stream.concat(secrets.stream(), tokens.stream())
        .flatMap(String::lines)
        .filter(secret -> secret.length() >= Masks.SHORTEST_SECRET)
        .forEach(secret -> standIns.put(secret, "[key]"));
    this.server = server;
    this.secrets = secrets;
    this.tokens = tokens;
    masks = new Masks(standIns);
  }

  /** Hiding every value would garble results that mention a plain one, such as a directory. */
  static Redaction of(String server, McpServer.Values values) {
    List<String> secrets = new ArrayList<>();
    values.env().forEach((name, value) -> collect(name, value, secrets));
    values.headers().forEach((name, value) -> collect(name, value, secrets));
    String before = "";
    for (String argument : values.args()) {
      collectPair(before, argument, secrets);
      before = argument.matches("-[\\w-]+") ? argument : "";
    }
    if (values.query() != null) {
      Stream.of(values.query().split("&", -1)).forEach(pair -> collectPair("", pair, secrets));
    }
    return new Redaction(server, secrets, List.of());
  }

  /** The tokens before it stay hidden for a while, since calls that carried them may still run. */
  Redaction and(String token) {
    Stream<String> newestFirst = Stream.concat(Stream.of(token), tokens.stream());
    return new Redaction(server, secrets, newestFirst.distinct().limit(TOKENS_KEPT).toList());
  }

  String apply(String text) {
    return masks.apply(text);
  }

  /** Changes each text that a field of the document holds. */
  void applyWithin(JsonNode document) {
    if (document instanceof ObjectNode object) {
      for (Map.Entry<String, JsonNode> field : object.properties()) {
        if (field.getValue().isString()) {
          field.setValue(object.stringNode(apply(field.getValue().stringValue())));
        }
      }
    }
    document.forEach(this::applyWithin);
  }

  /** What the server did, in a sentence that ends with its own words. */
  McpFailure failure(McpFailure.Kind kind, String what, String serverWords) {
    String quoted = serverWords.isBlank() ? "" : ": " + Credential.brief(apply(serverWords));
    return new McpFailure(kind, "The MCP server %s %s%s.".formatted(server, what, quoted));
  }

  private static void collectPair(String name, String text, List<String> secrets) {
    collect(name, text, secrets);
    int equals = text.indexOf('=');
    if (equals > 0) {
      collect(text.substring(0, equals), text.substring(equals + 1), secrets);
    }
  }

  private static void collect(String name, String value, List<String> secrets) {
    String bare = SCHEME.matcher(value).replaceFirst("");
    if (SECRET_NAME.matcher(name).find() || RANDOM.matcher(bare).matches()) {
      secrets.add(bare);
    }
    for (Matcher password = URL_PASSWORD.matcher(value); password.find(); ) {
      secrets.add(password.group(1));
    }
  }
}
