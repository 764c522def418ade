package dev.reeve.resource.mcp;

import static dev.reeve.resource.mcp.McpFailure.Kind.FAILED;
import static dev.reeve.resource.mcp.McpFailure.Kind.REFUSED;
import static dev.reeve.resource.mcp.McpFailure.Kind.SESSION_EXPIRED;
import static dev.reeve.resource.mcp.McpFailure.Kind.UNANSWERED;

import dev.reeve.base.http.Http;
import dev.reeve.base.http.HttpFailure;
import dev.reeve.base.http.JsonRequest;
import dev.reeve.base.http.Reply;
import dev.reeve.resource.oauth.Challenge;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A server's URL, the keys for it, and what each of its refusals proves. */
record HttpEndpoint(Http http, URI url, Keys keys) {
  static final String SESSION_HEADER = "Mcp-Session-Id";

  /** One for a token that had expired, and one for a new token that lacks a scope. */
  private static final int MOST_NEW_TOKENS = 2;

  /** The specification asks for a 404, but servers built on its examples answer with a 400. */
  private static final Pattern UNKNOWN_SESSION =
      Pattern.compile("(?i)no valid session|invalid.{0,16}session|server not initialized");

  /** Without a message, it is a GET. */
  record Outgoing(@Nullable Object message, Map<String, String> headers, Duration timeout) {}

  /** Reads a successful reply. */
  interface Reader<T> {
    T read(Reply reply) throws IOException;
  }

  private static final class Refusal extends Exception {
    private final McpFailure failure;
    private final transient Optional<Challenge> challenge;

    Refusal(McpFailure failure, Optional<Challenge> challenge) {
      this.failure = failure;
      this.challenge = challenge;
    }
  }

  /** A message goes out again only after a challenge, which proves that it was not carried out. */
  <T> T send(Wire.Session session, Outgoing outgoing, Reader<T> reader)
      throws HttpFailure, McpFailure, InterruptedException {
    var limits = new Http.Limits(outgoing.timeout(), outgoing.timeout(), Messages.MOST_BYTES);
    String token = keys.token();
    for (int newTokens = 0; ; newTokens++) {
      try {
        return http.send(
            request(session, outgoing, token),
            limits,
            reply -> {
              if (!reply.succeeded()) {
                throw refusal(session, reply);
              }
              return reader.read(reply);
            });
      } catch (Refusal refusal) {
        // Nobody waits on a GET, so it is no reason to renew a token or to ask a person.
        token =
            refusal.challenge.isEmpty()
                    || newTokens == MOST_NEW_TOKENS
                    || outgoing.message() == null
                ? null
                : keys.after(token, refusal.challenge.get(), newTokens == 0);
        if (token == null) {
          throw refusal.failure;
        }
      }
    }
  }

  private JsonRequest request(Wire.Session session, Outgoing outgoing, @Nullable String token) {
    Map<String, String> headers = keys.headers(token);
    headers.putAll(outgoing.headers());
    Object message = outgoing.message();
    headers.put(
        "Accept", message == null ? "text/event-stream" : "application/json, text/event-stream");
    if (session.id() != null) {
      headers.put(SESSION_HEADER, session.id());
    }
    if (session.version() != null) {
      headers.put("MCP-Protocol-Version", session.version());
    }
    return message == null
        ? new JsonRequest("GET", url, headers, _ -> {})
        : new JsonRequest(url, headers, json -> json.writePOJO(message));
  }

  /** A 5xx or a 408 may come from a proxy that passed the request on, and a 303 follows success. */
  private Refusal refusal(Wire.Session session, Reply reply) {
    int status = reply.status();
    String body = reply.hasType("text/html") ? "" : reply.excerpt();
    String words = Messages.parse(body).path("error").path("message").asString(body);
    String what = "answered HTTP " + status;
    Duration wait = reply.retryAfter();
    McpFailure.Kind kind = status >= 500 || status == 408 || status == 303 ? UNANSWERED : REFUSED;
    if (session.id() != null
        && (status == 404 || (status == 400 && UNKNOWN_SESSION.matcher(words).find()))) {
      kind = SESSION_EXPIRED;
    } else if (status == 401 || status == 403) {
      kind = FAILED;
      what += " (" + keys.advice() + ")";
    } else if (status / 100 == 3 || status == 404 || status == 405) {
      what += " (check its url; redirects are not followed)";
    } else if (wait != null) {
      what += " (it asks for a wait of " + wait.toSeconds() + " s)";
    }
    return new Refusal(
        keys.redaction().failure(kind, what, words),
        Challenge.of(status, String.join(", ", reply.headers("WWW-Authenticate"))));
  }
}
