package dev.reeve.resource.oauth;

import dev.reeve.base.config.McpServer;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/** A server that may want OAuth, with the credentials of a pre-registered client. */
public record Resource(
    String name,
    URI url,
    McpServer.OAuth settings,
    @Nullable String clientSecret,
    @Nullable String privateKey) {
  boolean needsPerson() {
    return settings.grant() == McpServer.Grant.AUTHORIZATION_CODE;
  }

  /** Without the query, which may hold a key. */
  String address() {
    return Discovery.origin(url) + url.getRawPath();
  }

  @Override
  public String toString() {
    return name;
  }
}
