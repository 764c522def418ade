package dev.reeve.resource.login;

import dev.reeve.base.http.Credential;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * A login, as the way to pay for one provider's calls. What needs a token throws a {@code Failure}:
 * {@code login_expired}, or {@code login_unavailable} if a later try may work.
 */
public final class Subscription {
  /** An access token. */
  public static final class Token {
    private final Grant grant;

    private Token(Grant grant) {
      this.grant = grant;
    }

    public Credential credential() {
      return Credential.of(grant.accessToken());
    }

    public Map<String, String> headers() {
      var headers = new HashMap<>(credential().asBearer());
      String account = grant.owner().accountId();
      if (account != null) {
        headers.put("chatgpt-account-id", account);
      }
      return headers;
    }
  }

  private final Issuer issuer;
  private final URI baseUrl;
  private final Supplier<LoginStore> store;

  Subscription(Issuer issuer, URI baseUrl, Supplier<LoginStore> store) {
    this.issuer = issuer;
    this.baseUrl = baseUrl;
    this.store = store;
  }

  /** As in {@code reeve login NAME}. */
  public String name() {
    return issuer.label();
  }

  /** In the place of the provider's. */
  public URI baseUrl() {
    return baseUrl;
  }

  public Token token() throws InterruptedException {
    return new Token(store.get().current(issuer));
  }

  /** For a token that the provider has refused. */
  public Token tokenAfter(Token refused) throws InterruptedException {
    return new Token(store.get().replacing(issuer, refused.grant));
  }
}
