package dev.reeve.resource.model;

import static dev.reeve.resource.model.ModelFailure.Kind.CONTEXT_OVERFLOW;
import static dev.reeve.resource.model.ModelFailure.Kind.REJECTED;
import static dev.reeve.resource.model.ModelFailure.Kind.TRANSIENT;
import static dev.reeve.resource.model.WireJson.text;

import dev.reeve.base.http.Reply;
import dev.reeve.record.journal.Usage;
import dev.reeve.resource.breaker.Resets;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** A failure in the provider's own words, which may quote the key. It never leaves this package. */
final class ProviderError extends Exception {
  private static final Pattern OVERFLOW =
      Pattern.compile(
          "(?i)context[ _](length|window|limit|size)|(prompt|input) (is )?too long"
              + "|maximum (prompt|allowed input) length|(input|prompt) token count.{0,40}exceeds"
              + "|request_(body_)?too_large|request_json_values_limit|prompt exceeds max"
              + "|reduce the length of the messages|model token limit|range of input length");

  /** A rate limit that no wait helps with: the one request is over what a minute allows. */
  private static final Pattern OVER_A_MINUTES_TOKENS =
      Pattern.compile("Request too large for .{0,200}tokens per min");

  private static final Pattern NO_CREDIT =
      Pattern.compile(
          "(?i)insufficient_quota|billing_error|spend_limit|credit[ _]balance|billing_not_active");

  private static final Pattern USAGE_LIMIT =
      Pattern.compile(
          "(?i)usage[ _]?limit|hit your (?!rate )([\\w-]+ ){0,2}limit|out of extra usage"
              + "|(hour|daily|weekly|monthly) limit (reached|exhausted|exceeded)");

  /** Narrower, since the complaint about a bad request may quote anything in it. */
  private static final Pattern USAGE_LIMIT_AS_400 =
      Pattern.compile(
          "HTTP 400: You('re out of extra usage| have reached your .{0,30}usage limit)");

  private final int status;
  private final String codes;
  private final String words;
  private final @Nullable Duration retryAfter;
  private final @Nullable Instant resetsAt;
  private final boolean usageLimit;
  private final boolean invitesRetry;

  private ProviderError(int status, JsonNode error, String words) {
    this(status, error, words, _ -> null, null);
  }

  private ProviderError(
      int status,
      JsonNode error,
      String words,
      Function<String, @Nullable String> header,
      @Nullable Duration retryAfter) {
    this.status = status;
    this.codes = codes(error);
    this.words = words;
    this.retryAfter = retryAfter;
    invitesRetry = "true".equals(header.apply("x-should-retry"));
    usageLimit =
        says(status == 400 ? USAGE_LIMIT_AS_400 : USAGE_LIMIT)
            || (status == 429
                && "rejected".equals(header.apply("anthropic-ratelimit-unified-status")));
    resetsAt =
        usageLimit || (status == 429 && !says(OVER_A_MINUTES_TOKENS))
            ? Resets.find(header, error, retryAfter, words, Instant.now()).orElse(null)
            : null;
  }

  static ProviderError of(Reply reply) {
    String body = reply.excerpt();
    JsonNode document = WireJson.object(body);
    JsonNode error = document.hasNonNull("error") ? document.path("error") : document;
    String words = reply.hasType("text/html") ? "a web page" : words(error, body);
    return new ProviderError(
        reply.status(),
        error,
        "HTTP " + reply.status() + ": " + words,
        reply::header,
        retryAfter(reply));
  }

  /** Azure may give only the milliseconds. */
  private static @Nullable Duration retryAfter(Reply reply) {
    String millis = reply.header("retry-after-ms");
    return millis != null && millis.matches("\\d{1,9}")
        ? Duration.ofMillis(Long.parseLong(millis))
        : reply.retryAfter();
  }

  /** An error after a status of 200, given the status that it would have had. */
  static ProviderError inStream(JsonNode error) {
    int code = error.path("code").asInt(0);
    int status =
        switch (text(error, "type")) {
          case "invalid_request_error" -> 400;
          case "authentication_error" -> 401;
          case "permission_error" -> 403;
          case "not_found_error" -> 404;
          case "rate_limit_error" -> 429;
          default -> code >= 400 && code < 600 ? code : 500;
        };
    if (text(error, "code").matches("invalid_.*|.*(_policy|image_).*|data_residency_mismatch")) {
      status = 400;
    }
    if (text(error, "code").equals("rate_limit_exceeded")) {
      status = 429;
    }
    return new ProviderError(status, error, words(error, error.toString()));
  }

  static ProviderError broken(String cause) {
    return new ProviderError(502, MissingNode.getInstance(), cause);
  }

  static ProviderError refusal() {
    return new ProviderError(
        400,
        MissingNode.getInstance(),
        "the provider declined to answer. Reword the task, or use another model");
  }

  ModelFailure asFailure(Target target, Usage spent) {
    var kind = kind();
    String explanation =
        "The call to %s at %s failed: %s.%s"
            .formatted(
                target,
                target.provider().baseUrl().getHost(),
                target.key().quote(words),
                kind == REJECTED ? advice(target) : "");
    return new ModelFailure(kind, explanation, retryAfter, usageLimit, resetsAt, spent);
  }

  private ModelFailure.Kind kind() {
    if (says(NO_CREDIT) || status == 402) {
      return REJECTED;
    }
    if (status == 413 || says(status == 429 ? OVER_A_MINUTES_TOKENS : OVERFLOW)) {
      return CONTEXT_OVERFLOW;
    }
    boolean passing =
        status == 408 || status == 409 || status == 429 || (status >= 500 && status != 501);
    return passing || invitesRetry ? TRANSIENT : REJECTED;
  }

  private String advice(Target target) {
    String variable = target.provider().apiKeyEnv();
    if (says(NO_CREDIT) || status == 402) {
      return " Add credit to the account, or raise its limit.";
    }
    if (status == 401 || status == 403) {
      if (target.login() != null) {
        return " Check the subscription, and run `reeve login " + target.login() + "`.";
      }
      return variable == null
          ? " Give the provider an api-key-env in reeve.yaml."
          : " Check the key in " + variable + ".";
    }
    if (status == 404) {
      return " Check the model's name, and the provider's base-url.";
    }
    return status < 400 ? " Check the provider's base-url." : "";
  }

  private boolean says(Pattern pattern) {
    return pattern.matcher(codes + " " + words).find();
  }

  private static String codes(JsonNode error) {
    return text(error, "type") + " " + text(error, "code") + " " + error.path("details");
  }

  /** OpenRouter's own message is general, and that of the provider behind it is in the metadata. */
  private static String words(JsonNode error, String otherwise) {
    String message = error.isString() ? error.stringValue() : text(error, "message");
    return message.isBlank() ? otherwise : message + " " + text(error.path("metadata"), "raw");
  }
}
