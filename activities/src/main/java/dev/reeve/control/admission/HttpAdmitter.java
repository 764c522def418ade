package dev.reeve.control.admission;

import dev.reeve.base.config.AdmissionSettings;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.http.Credential;
import dev.reeve.base.http.Http;
import dev.reeve.base.http.HttpFailure;
import dev.reeve.base.http.JsonRequest;
import dev.reeve.base.json.Json;
import dev.reeve.record.session.SessionLabel;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The admitter that reeve.yaml describes. */
public final class HttpAdmitter implements Admitter {
  private static final int LONGEST_REPLY = 64 * 1024;
  private static final Duration CALLBACK_TIMEOUT = Duration.ofSeconds(5);

  /** A hung receiver must leave the outbox room for the wakes of decided cards. */
  private final Semaphore callbacks = new Semaphore(8);

  private final AdmissionSettings.Service service;
  private final Duration timeout;
  private final Http http;
  private final Credential token;

  public HttpAdmitter(
      AdmissionSettings.Service service,
      Duration timeout,
      Http http,
      Map<String, String> environment) {
    this.service = service;
    this.timeout = timeout;
    this.http = http;
    token = Credential.read(environment, service.tokenEnv(), "The admission policy");
  }

  @Override
  public boolean selects(SessionLabel session) {
    return service.roles().contains(session.role());
  }

  @Override
  public Decision decide(Request request) throws InterruptedException {
    JsonNode answer;
    try {
      answer =
          Json.MAPPER.readTree(
              post(service.policyUrl(), request, timeout, Admissions::unavailable));
    } catch (JacksonException _) {
      throw Admissions.unavailable("its answer is not JSON");
    }
    JsonNode reason = answer.path("reason");
    return switch ((answer.isString() ? answer : answer.path("decision")).asString("")) {
      case "allow" -> Decision.ALLOW;
      case "deny" -> Decision.deny(reason.isString() ? token.quote(reason.asString()) : null);
      default -> throw Admissions.unavailable("its decision is neither allow nor deny");
    };
  }

  @Override
  public void admitted(Admitted message) throws InterruptedException {
    URI url = service.callbackUrl();
    if (url == null) {
      return;
    }
    if (!callbacks.tryAcquire(200, TimeUnit.MILLISECONDS)) {
      throw undelivered("it is busy with earlier ones");
    }
    try {
      var _ = post(url, message, CALLBACK_TIMEOUT, HttpAdmitter::undelivered);
    } finally {
      callbacks.release();
    }
  }

  private static Failure undelivered(String because) {
    return Failure.unavailable("callback_failed", "The receiver did not take it: " + because + ".");
  }

  private String post(URI url, Object body, Duration within, Function<String, Failure> failure)
      throws InterruptedException {
    try {
      return http.send(
          new JsonRequest(url, token.asBearer(), json -> json.writePOJO(body)),
          new Http.Limits(within, within, LONGEST_REPLY),
          reply -> {
            if (!reply.succeeded()) {
              throw failure.apply("it answered with the status " + reply.status());
            }
            return reply.excerpt();
          });
    } catch (HttpFailure e) {
      throw failure.apply(token.quote(e.getMessage()));
    }
  }
}
