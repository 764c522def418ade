package dev.reeve.channel.telegram;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.net.UrlEscapers;
import com.google.common.primitives.Longs;
import com.pengrad.telegrambot.request.BaseRequest;
import com.pengrad.telegrambot.request.GetFile;
import com.pengrad.telegrambot.request.GetMe;
import com.pengrad.telegrambot.response.BaseResponse;
import com.pengrad.telegrambot.utility.BotUtils;
import dev.reeve.base.blob.Digests;
import dev.reeve.base.config.TelegramSettings;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.http.Credential;
import dev.reeve.base.http.Http;
import dev.reeve.base.http.HttpFailure;
import dev.reeve.base.http.JsonRequest;
import dev.reeve.base.json.Json;
import dev.reeve.channel.telegram.BotFailure.Kind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hc.client5.http.entity.mime.HttpMultipartMode;
import org.apache.hc.client5.http.entity.mime.MultipartEntityBuilder;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpEntity;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * Calls the Bot API. The library's requests go through Reeve's own client, since the library's
 * would resend a message of its own accord.
 */
final class BotApi {
  static final int LARGEST_DOWNLOAD = 20 << 20;

  private static final int TOO_LARGE = 413;

  /** How a Bot API server answers a wrong path, or a bot that is served elsewhere. */
  private static final Pattern NOT_THE_BOTS_SERVER =
      Pattern.compile("^Telegram answered (404: Not Found$|400: Logged out$|421:)");

  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final Duration PATIENCE_WITH_FILES = Duration.ofMinutes(5);
  private static final Logger log = LoggerFactory.getLogger(BotApi.class);

  private record Response(int status, String body) {}

  private final Http http;
  private final String server;
  private final String token;
  private final Credential credential;

  /** When each chat that has had a 429 may be called again. */
  private final Cache<String, Instant> holds = Caffeine.newBuilder().maximumSize(10_000).build();

  BotApi(Http http, TelegramSettings settings, Map<String, String> environment) {
    this.http = http;
    server = settings.apiUrl().toString().replaceFirst("/+$", "");
    credential = Credential.read(environment, settings.tokenEnv(), "Telegram");
    token = environment.getOrDefault(settings.tokenEnv(), "").strip();
    if (!token.matches("[\\w:.-]+")) {
      throw Failure.invalid(
          "invalid_key",
          settings.tokenEnv() + " must hold the token from @BotFather alone, without quotes.");
    }
  }

  /** A token starts with its bot's id, which outlasts it. */
  long id() {
    return requireNonNullElse(Longs.tryParse(token.replaceFirst(":.*", "")), 0L);
  }

  /** The same in every process, and of no use for finding the token. */
  String webhookSecret() {
    return Digests.of("webhook secret of " + token);
  }

  String username() throws BotFailure, InterruptedException {
    return reply(new GetMe()).at("/result/username").asString("");
  }

  <R extends BaseResponse> R call(BaseRequest<?, R> request)
      throws BotFailure, InterruptedException {
    return BotUtils.fromJson(reply(request).toString(), request.getResponseType());
  }

  /** For a nicety, whose failure costs nothing. */
  void attempt(BaseRequest<?, ?> request) throws InterruptedException {
    try {
      var _ = reply(request);
    } catch (BotFailure failure) {
      log.debug("{} failed: {}", request.getMethod(), failure.getMessage());
    }
  }

  /** For a nicety that nothing should wait for. */
  void attemptAside(BaseRequest<?, ?> request) {
    Thread.startVirtualThread(() -> {
      try {
        attempt(request);
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      }
    });
  }

  /** The whole of a successful reply. */
  JsonNode reply(BaseRequest<?, ?> request) throws BotFailure, InterruptedException {
    String scope =
        String.valueOf(request.getParameters().getOrDefault("chat_id", request.getMethod()));
    Instant heldUntil = holds.getIfPresent(scope);
    if (heldUntil != null && heldUntil.isAfter(Instant.now())) {
      throw new BotFailure(
          Kind.LATER, "Telegram has asked for a pause", Duration.between(Instant.now(), heldUntil));
    }
    Duration patience =
        request.isMultipart()
            ? PATIENCE_WITH_FILES
            : PATIENCE.plusSeconds(request.getTimeoutSeconds());
    Response response =
        send(encode(request), patience, reply -> new Response(reply.status(), reply.text()));
    JsonNode body;
    try {
      body = Json.MAPPER.readTree(response.body());
    } catch (JacksonException _) {
      body = Json.MAPPER.missingNode();
    }
    if (body.path("ok").asBoolean(false)) {
      return body;
    }
    int code = body.path("error_code").asInt(response.status());
    String words =
        "Telegram answered %d: %s"
            .formatted(code, credential.quote(body.path("description").asString("no reason")));
    int seconds = body.at("/parameters/retry_after").asInt(0);
    if (seconds > 0) {
      holds.put(scope, Instant.now().plusSeconds(seconds));
      throw new BotFailure(Kind.LATER, words, Duration.ofSeconds(seconds));
    }
    // A proxy on the way, or a mistyped address, says nothing of what Telegram would take.
    boolean isAnothers = !body.has("ok") && code / 100 == 4 && code != TOO_LARGE;
    boolean passes = isAnothers || NOT_THE_BOTS_SERVER.matcher(words).find();
    throw new BotFailure(passes ? Kind.LATER : kindOf(code), words, null);
  }

  byte[] download(String fileId) throws BotFailure, InterruptedException {
    String path = reply(new GetFile(fileId)).at("/result/file_path").asString("");
    if (path.startsWith("/")) {
      throw new BotFailure(
          Kind.REFUSED, "A Bot API server that runs with --local hands out no files", null);
    }
    // Escaped whole, since the error about a malformed address would quote the token.
    String escaped = UrlEscapers.urlPathSegmentEscaper().escape(path).replace("%2F", "/");
    URI url = URI.create(server + "/file/bot" + token + "/" + escaped);
    return send(
        new JsonRequest("GET", url, Map.of(), _ -> {}),
        PATIENCE_WITH_FILES,
        reply -> {
          if (!reply.succeeded()) {
            throw new BotFailure(
                kindOf(reply.status()), "Telegram answered " + reply.status(), null);
          }
          return reply.bytes();
        });
  }

  /** A revoked token is 401, and what waits is to be sent with the next one. */
  private static Kind kindOf(int code) {
    if (code == 401 || code == 409 || code == 429) {
      return Kind.LATER;
    }
    return code / 100 == 4 ? Kind.REFUSED : Kind.UNKNOWN;
  }

  private <T> T send(JsonRequest request, Duration patience, Http.Reader<T, BotFailure> reader)
      throws BotFailure, InterruptedException {
    try {
      return http.send(request, new Http.Limits(patience, patience, LARGEST_DOWNLOAD), reader);
    } catch (HttpFailure failure) {
      throw new BotFailure(
          failure.mayHaveArrived() ? Kind.UNKNOWN : Kind.LATER,
          "Telegram could not be reached: " + credential.quote(failure.getMessage()),
          null);
    }
  }

  private JsonRequest encode(BaseRequest<?, ?> request) {
    URI url = URI.create(server + "/bot" + token + "/" + request.getMethod());
    if (!request.isMultipart()) {
      return JsonRequest.ofText(
          url, Map.of(), "application/json", BotUtils.toJson(request.getParameters()));
    }
    var form = MultipartEntityBuilder.create().setMode(HttpMultipartMode.LEGACY).setCharset(UTF_8);
    request
        .getParameters()
        .forEach((name, value) -> {
          if (value instanceof byte[] file) {
            form.addBinaryBody(
                name, file, ContentType.APPLICATION_OCTET_STREAM, request.getFileName());
          } else if (value != null) {
            form.addTextBody(name, value.toString(), ContentType.TEXT_PLAIN.withCharset(UTF_8));
          }
        });
    try (HttpEntity entity = form.build()) {
      var bytes = new ByteArrayOutputStream();
      entity.writeTo(bytes);
      return new JsonRequest(
          "POST",
          url,
          Map.of("Content-Type", entity.getContentType()),
          "multipart/form-data",
          bytes.toByteArray());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
