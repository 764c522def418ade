package dev.reeve.e2e.outside;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import dev.reeve.e2e.base.Json;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One request to the Bot API. A file's name is the parameter {@code file_name}. */
public record BotCall(String method, Json parameters) {
  private static final Pattern PART =
      Pattern.compile(
          "(?s)\r\nContent-Disposition: form-data; name=\"(\\w+)\"(?:; filename=\"([^\"]*)\")?.*?\r\n\r\n(.*)\r\n");

  static BotCall read(String method, HttpExchange exchange) throws IOException {
    String type = exchange.getRequestHeaders().getFirst("Content-Type");
    if (!type.startsWith("multipart/form-data")) {
      return new BotCall(method, Loopback.body(exchange));
    }
    String boundary = type.replaceFirst(".*boundary=\"?([^\";]+).*", "--$1");
    Map<String, String> fields = new HashMap<>();
    for (String part :
        new String(exchange.getRequestBody().readAllBytes(), UTF_8)
            .split(Pattern.quote(boundary), -1)) {
      Matcher found = PART.matcher(part);
      if (found.matches()) {
        fields.put(found.group(1), found.group(3));
        if (found.group(2) != null) {
          fields.put("file_name", found.group(2));
        }
      }
    }
    return new BotCall(method, Json.parse(Json.write(fields)));
  }

  /** Empty if absent. */
  public String text(String name) {
    return parameters.has(name) ? parameters.text(name) : "";
  }

  /** 0 if absent. */
  public long number(String name) {
    return parameters.has(name) ? parameters.number(name) : 0;
  }

  public long chat() {
    return number("chat_id");
  }
}
