package dev.reeve.resource.model;

import static dev.reeve.resource.model.ModelFailure.Kind.CONTEXT_OVERFLOW;
import static dev.reeve.resource.model.ModelFailure.Kind.REJECTED;
import static dev.reeve.resource.model.ModelFailure.Kind.TRANSIENT;
import static dev.reeve.resource.model.WireJson.text;

import dev.reeve.base.http.Reply;
import dev.reeve.record.journal.Usage;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A failure in the provider's own words, which may quote the key. It never leaves this package. */
final class ProviderError extends Exception {
  private static final Pattern OVERFLOW =
      Pattern.compile(
          "(?i)context[ _](length|window|limit|size)|(prompt|input) is too long"
              + "|maximum prompt length|input token count.{0,40}exceeds|request_too_large");
  private static final Pattern NO_CREDIT =
      Pattern.compile("(?i)insufficient_quota|billing_error|spend_limit|credit balance");

  private static final Pattern USAGE_LIMIT = Pattern.compile("(?i)usage[ _]limit");

  private final int status;
  private final String codes;
  private final String words;
  private final @Nullable Duration retryAfter;
  private @Nullable Instant resetsAt;

  private ProviderError(int status, String codes, String words, @Nullable Duration retryAfter) {
    this.status = status;
    this.codes = codes;
    this.words = words;
    this.retryAfter = retryAfter;
  }

  static ProviderError of(Reply reply) {
    String body = reply.excerpt();
    JsonNode document = WireJson.object(body);
    JsonNode error = document.hasNonNull("error") ? document.path("error") : document;
    String words = reply.hasType("text/html") ? "a web page" : words(error, body);
    boolean spent = "rejected".equals(reply.header("anthropic-ratelimit-unified-status"));
    var failure =
        new ProviderError(
            reply.status(),
            codes(error) + (spent ? " usage_limit" : ""),
            "HTTP " + reply.status() + ": " + words,
            reply.retryAfter());
    String reset =
        spent
            ? reply.header("anthropic-ratelimit-unified-reset")
            : error.path("resets_at").asString("");
    if (reset != null && reset.matches("\\d{1,11}")) {
      failure.resetsAt = Instant.ofEpochSecond(Long.parseLong(reset));
    }
    return failure;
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
    if (text(error, "code").matches("invalid_.*|.*_policy.*")) {
      status = 400;
    }
    return new ProviderError(status, codes(error), words(error, error.toString()), null);
  }

  static ProviderError broken(String cause) {
    return new ProviderError(502, "", cause, null);
  }

  static ProviderError refusal() {
    return new ProviderError(
        400, "", "the provider declined to answer. Reword the task, or use another model", null);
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
    return new ModelFailure(kind, explanation, retryAfter, says(USAGE_LIMIT), resetsAt, spent);
  }

  private ModelFailure.Kind kind() {
    if (says(NO_CREDIT) || status == 402) {
      return REJECTED;
    }
    if (status != 429 && (status == 413 || says(OVERFLOW))) {
      return CONTEXT_OVERFLOW;
    }
    return status == 408 || status == 409 || status == 429 || (status >= 500 && status != 501)
        ? TRANSIENT
        : REJECTED;
  }

  private String advice(Target target) {
    String variable = target.provider().apiKeyEnv();
    if (says(NO_CREDIT) || status == 402) {
      return " Add credit to the account, or raise its limit.";
    }
    if (status == 401 || status == 403) {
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
