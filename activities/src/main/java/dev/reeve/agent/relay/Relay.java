package dev.reeve.agent.relay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.config.Config;
import dev.reeve.base.failure.Failure;
import dev.reeve.resource.model.ModelEndpoint;
import dev.reeve.resource.model.ModelFailure;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The model endpoint of one jailed CLI. The CLI holds a placeholder, and reaches its provider only
 * through the handler.
 */
public final class Relay {
  private static final Logger LOG = LoggerFactory.getLogger(Relay.class);
  private static final int BYTES_PER_TOKEN = 4;
  private static final String BETA = "?beta=true";
  private static final Map<String, Config.Api> ROUTES =
      Map.of(
          "POST /v1/messages", Config.Api.ANTHROPIC,
          "POST /v1/responses", Config.Api.OPENAI_RESPONSES,
          "POST /v1/chat/completions", Config.Api.OPENAI_CHAT);

  /** A turn's say in each model call. It runs on the thread of the CLI's connection. */
  public interface Handler {
    /**
     * Reserves budget, forwards the call and records its answer. Until this returns, the CLI sees
     * nothing of the answer. If it throws, the CLI never does.
     */
    void handle(RelayedCall call) throws ModelFailure, InterruptedException;
  }

  /** The way back to the CLI. */
  public interface Responder {
    /** Sends the head of the reply. Its body ends when {@link #serve} returns. */
    OutputStream begin(int status, Map<String, String> headers) throws IOException;
  }

  private final ModelEndpoint endpoint;
  private final UnaryOperator<String> redaction;
  private final UnaryOperator<String> amendment;
  private final Handler handler;

  /**
   * @param redaction for each request's body, which holds what the CLI's tools printed
   * @param amendment for the data of each event of an answer
   */
  public Relay(
      ModelEndpoint endpoint,
      UnaryOperator<String> redaction,
      UnaryOperator<String> amendment,
      Handler handler) {
    this.amendment = amendment;
    this.endpoint = endpoint;
    this.redaction = redaction;
    this.handler = handler;
  }

  /**
   * Answers one HTTP request of the CLI, on the calling thread.
   *
   * @param target the path, with its query
   */
  public void serve(
      String method, String target, Map<String, String> headers, byte[] body, Responder responder)
      throws IOException {
    String query = target.endsWith(BETA) ? BETA : "";
    String route = method + " " + target.substring(0, target.length() - query.length());
    Config.Api api = ROUTES.get(route);
    if (route.equals("POST /v1/messages/count_tokens")) {
      // Claude asks before it reads a large file. An estimate keeps every real call on the books.
      Delivery.respond(responder, 200, Map.of("input_tokens", body.length / BYTES_PER_TOKEN));
    } else if (api == null || isAnthropic(api) != isAnthropic(endpoint.api())) {
      String message = "Reeve does not relay this route to " + endpoint.runtime().provider() + ".";
      var error = Map.of("type", "not_found_error", "message", message);
      Delivery.respond(responder, 404, Map.of("type", "error", "error", error));
    } else {
      String text = redaction.apply(new String(body, UTF_8));
      relay(
          () -> Screening.pass(api, query, headers, text), new Delivery(responder, api, amendment));
    }
  }

  private static boolean isAnthropic(Config.Api api) {
    return api == Config.Api.ANTHROPIC;
  }

  private void relay(Supplier<Screening.Passed> request, Delivery delivery) throws IOException {
    try {
      var call = new RelayedCall(endpoint, request.get(), delivery);
      handler.handle(call);
      if (call.isAnswered()) {
        delivery.complete();
      } else {
        delivery.decline("Reeve did not send this request to the model.");
      }
    } catch (ModelFailure failure) {
      delivery.fail(failure);
    } catch (Failure failure) {
      delivery.decline(failure.getMessage());
    } catch (InterruptedException _) {
      delivery.decline("The turn has ended.");
    } catch (RuntimeException e) {
      LOG.debug("A turn did not take a model call", e);
      delivery.decline("The turn cannot go on.");
    }
  }
}
