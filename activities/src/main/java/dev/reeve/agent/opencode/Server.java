package dev.reeve.agent.opencode;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.UrlEscapers;
import dev.reeve.agent.vendor.Link;
import dev.reeve.base.json.Json;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The HTTP interface of one {@code opencode serve}. */
final class Server {
  private static final int LONGEST_REPLY = 64 * 1024 * 1024;
  private static final int LONGEST_COMPLAINT = 500;

  private final Link link;
  private final String password = UUID.randomUUID().toString();
  private final Map<String, String> headers;

  Server(Link link, Path project) {
    this.link = link;
    headers =
        Map.of(
            "Authorization",
            "Basic " + Base64.getEncoder().encodeToString(("opencode:" + password).getBytes(UTF_8)),
            "x-opencode-directory",
            URLEncoder.encode(project.toString(), UTF_8).replace("+", "%20"));
  }

  /** The process waits for this before it starts OpenCode. */
  void sendPassword() {
    link.send(Json.MAPPER.stringNode(password));
  }

  boolean hasPassword(String given) {
    return MessageDigest.isEqual(password.getBytes(UTF_8), given.getBytes(UTF_8));
  }

  boolean refusesStrangers() throws IOException {
    try (Link.Reply reply = link.request(Settings.PORT, "GET", "/session", Map.of(), null)) {
      return reply.status() == 401;
    }
  }

  Link.Reply open(String method, String path, @Nullable JsonNode body) throws IOException {
    return link.request(Settings.PORT, method, path, headers, body);
  }

  /** The answer, which is a missing node if it is empty. */
  JsonNode call(String method, String path, @Nullable JsonNode body) throws IOException {
    try (Link.Reply reply = open(method, path, body)) {
      if (reply.status() / 100 != 2) {
        throw new IOException(
            "OpenCode answered %s %s with %d: %s"
                .formatted(
                    method,
                    path,
                    reply.status(),
                    new String(reply.body().readNBytes(LONGEST_COMPLAINT), UTF_8)));
      }
      return Json.MAPPER.readTree(reply.body().readNBytes(LONGEST_REPLY));
    } catch (JacksonException e) {
      throw new IOException("OpenCode's answer to " + method + " " + path + " is not JSON", e);
    }
  }

  /** An id of OpenCode's, as one step of a path. */
  static String step(String id) {
    return "/" + UrlEscapers.urlPathSegmentEscaper().escape(id);
  }
}
