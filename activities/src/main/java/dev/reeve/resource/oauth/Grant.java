package dev.reeve.resource.oauth;

import java.net.URI;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The tokens for one server, as the secret store holds them.
 *
 * @param renewAt shortly before the access token expires, if it does
 */
record Grant(
    Terms terms,
    String accessToken,
    @Nullable String refreshToken,
    @Nullable Instant renewAt,
    Instant signedInAt) {

  /**
   * What tokens are asked for, and of whom.
   *
   * @param server the address that they may be sent to
   */
  record Terms(
      String server,
      URI audience,
      Authority.Issuer issuer,
      Client client,
      List<String> scopes,
      @Nullable String metadataUrl) {}

  boolean isDue() {
    return renewAt != null && !Instant.now().isBefore(renewAt);
  }

  @Override
  public String toString() {
    return "Grant for " + terms.server();
  }
}
