package dev.reeve.resource.oauth;

import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What discovery found out about getting a token for one server.
 *
 * @param audience the server's name for itself, which RFC 8707 sends as {@code resource}
 * @param resourceScopes those that the server lists
 * @param namesItself whether its callbacks always carry {@code iss}
 */
record Authority(
    Issuer issuer,
    URI audience,
    List<String> resourceScopes,
    @Nullable URI authorizationEndpoint,
    @Nullable URI registrationEndpoint,
    List<String> authMethods,
    boolean takesMetadataDocuments,
    boolean offersOfflineAccess,
    boolean namesItself) {

  /** What is needed of an authorization server for as long as its tokens are. */
  record Issuer(String id, URI tokenEndpoint, @Nullable URI revocationEndpoint) {}
}
