package dev.reeve.e2e.outside;

import static dev.reeve.e2e.base.Names.unique;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import dev.reeve.e2e.base.Json;
import java.io.IOException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Anthropic's and OpenAI's authorization servers. A refresh token works once. */
public final class LoginServer implements AutoCloseable {
  public static final String CODE = "code-from-the-page";
  public static final String USER_CODE = "ABCD-12345";
  public static final String EMAIL = "user@example.test";
  public static final String ACCOUNT = "account-1";

  private final Set<String> refreshTokens = ConcurrentHashMap.newKeySet();
  private final List<String> accessTokens = new CopyOnWriteArrayList<>();
  private final Loopback server = new Loopback(this::serve);
  private volatile boolean deviceApproved;

  public String url() {
    return server.url();
  }

  public int port() {
    return server.port();
  }

  /** As when the person has typed the user code. */
  public void approveDevice() {
    deviceApproved = true;
  }

  /** In the order of their issue. */
  public List<String> accessTokens() {
    return List.copyOf(accessTokens);
  }

  /** Those that still work. */
  public Set<String> refreshTokens() {
    return Set.copyOf(refreshTokens);
  }

  @Override
  public void close() {
    server.close();
  }

  private void serve(HttpExchange exchange) throws IOException {
    String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    switch (exchange.getRequestURI().getPath()) {
      case "/api/accounts/deviceauth/usercode" ->
          answer(
              exchange,
              200,
              Map.of("device_auth_id", "d", "user_code", USER_CODE, "interval", "1"));
      case "/api/accounts/deviceauth/token" ->
          answer(
              exchange,
              deviceApproved ? 200 : 403,
              Map.of("authorization_code", CODE, "code_challenge", "c", "code_verifier", "v"));
      case "/oauth/token", "/v1/oauth/token" -> {
        boolean good =
            body.contains("refresh_token")
                ? refreshTokens.remove(Json.parse(body).text("refresh_token"))
                : body.contains(CODE);
        answer(exchange, good ? 200 : 400, good ? tokens() : Map.of("error", "invalid_grant"));
      }
      case "/oauth/revoke", "/v1/oauth/token/revoke" ->
          answer(
              exchange, refreshTokens.remove(Json.parse(body).text("token")) ? 200 : 400, Map.of());
      default -> answer(exchange, 404, Map.of());
    }
  }

  private Map<String, ?> tokens() {
    String refresh = unique("refresh");
    String access =
        jwt(Map.of("exp", Instant.now().getEpochSecond() + 3600, "jti", unique("token")));
    refreshTokens.add(refresh);
    accessTokens.add(access);
    var plan = Map.of("chatgpt_account_id", ACCOUNT, "chatgpt_plan_type", "plus");
    return Map.of(
        "access_token",
        access,
        "refresh_token",
        refresh,
        "id_token",
        jwt(Map.of("email", EMAIL, "https://api.openai.com/auth", plan)),
        "account",
        Map.of("uuid", ACCOUNT, "email_address", EMAIL),
        "expires_in",
        3600,
        "scope",
        "user:inference user:profile");
  }

  private static String jwt(Map<String, ?> claims) {
    byte[] payload = Json.write(claims).getBytes(UTF_8);
    return "e30." + Base64.getUrlEncoder().withoutPadding().encodeToString(payload) + ".c2ln";
  }

  private static void answer(HttpExchange exchange, int status, Map<String, ?> body)
      throws IOException {
    Loopback.respond(exchange, status, "application/json", Json.write(body));
  }
}
