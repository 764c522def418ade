package dev.reeve.resource.forge;

import dev.reeve.base.config.Config;
import dev.reeve.base.config.Config.ForgeKind;
import org.jspecify.annotations.Nullable;

/**
 * One repository on a forge.
 *
 * @param web the root of the forge's pages
 * @param repository as {@code owner/name}
 */
record ForgeSite(
    ForgeKind kind, String web, String api, String repository, @Nullable String tokenEnv) {
  private static final String GITHUB_COM = "https://github.com";
  private static final String GITHUB_API = "https://api.github.com";

  static ForgeSite of(Config.Forge forge, RemoteUrl url, String repository) {
    String web = isGitHubCom(url) ? GITHUB_COM : url.site();
    String api =
        switch (forge.kind()) {
          case GITHUB -> isHostedByGitHub(url) ? web.replace("://", "://api.") : web + "/api/v3";
          case GITEA -> web + "/api/v1";
        };
    if (forge.apiUrl() != null) {
      api = forge.apiUrl().toString().replaceFirst("/+$", "");
      // The host of an SSH remote may be an alias, and says nothing of the pages' port.
      if (!url.isHttp()) {
        web = api.equals(GITHUB_API) ? GITHUB_COM : api.replaceFirst("/api/v\\d$", "");
      }
    }
    return new ForgeSite(forge.kind(), web, api, repository, forge.tokenEnv());
  }

  static boolean isGitHubCom(RemoteUrl url) {
    return url.host().matches("((ssh|www)\\.)?github\\.com");
  }

  /** An enterprise with data residency has a name under ghe.com. */
  static boolean isHostedByGitHub(RemoteUrl url) {
    return isGitHubCom(url) || url.host().matches("[\\w-]+\\.ghe\\.com");
  }

  boolean isGitHubCom() {
    return web.equals(GITHUB_COM);
  }

  String authority() {
    return new RemoteUrl(web).hostAndPort();
  }

  String page() {
    return web + "/" + repository;
  }
}
