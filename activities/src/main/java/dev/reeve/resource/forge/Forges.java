package dev.reeve.resource.forge;

import dev.reeve.base.config.Config;
import dev.reeve.base.config.Config.ForgeKind;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.http.Http;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Finds a repository's remote, and the forge that serves it. */
public final class Forges {
  /**
   * The machine from which branches are pushed.
   *
   * @param git Reeve's own
   * @param environment the user's own
   */
  public record Host(Path git, Map<String, String> environment) {}

  private final Host host;
  private final Map<String, Config.Forge> configured;
  private final Http http;

  public Forges(Host host, Map<String, Config.Forge> configured, Http http) {
    this.host = host;
    this.configured = configured;
    this.http = http;
  }

  /**
   * Reads the repository's settings, and connects to nothing.
   *
   * @param mirrors a directory for this repository alone, which no agent can write
   * @param anyCommit of the repository, to tell its hash function by
   */
  public Remote remote(Path repository, Path mirrors, String anyCommit)
      throws InterruptedException {
    String format = anyCommit.length() == 64 ? "sha256" : "sha1";
    var mirror = new Mirror(host.git(), mirrors.resolve(format + ".git"), format);
    var access = new GitAccess(host, repository, mirror.directory());
    Optional<RemoteUrl> url = access.pushUrl();
    if (url.isEmpty()) {
      return new Remote(access, mirror, new RemoteUrl(repository.toString()), repository);
    }
    Optional<Path> local =
        url.get()
            .localPath()
            .filter(path -> !path.startsWith("~"))
            .map(path -> repository.resolve(path).normalize());
    if (local.filter(path -> path.startsWith(repository)).isPresent()) {
      throw Failure.invalid(
          "remote_in_workspace",
          "the remote %s lies in the project, where an agent could give it hooks. The user must move it out."
              .formatted(url.get()));
    }
    return new Remote(
        access, mirror, local.map(path -> new RemoteUrl(path.toString())).orElse(url.get()), null);
  }

  /** May ask the remote's host whether it is a Gitea. */
  public Forge of(Remote remote) throws InterruptedException {
    RemoteUrl url = remote.url();
    if (remote.isTheRepositoryItself()) {
      return new PlainBranches("The repository has no remote.");
    }
    if (url.repository().isEmpty()) {
      return new PlainBranches("The remote is on no forge.");
    }
    Config.Forge named = configured.getOrDefault(url.hostAndPort(), configured.get(url.host()));
    ForgeKind guess = ForgeSite.isHostedByGitHub(url) ? ForgeKind.GITHUB : ForgeKind.GITEA;
    var site =
        ForgeSite.of(
            named == null ? new Config.Forge(url.host(), guess, null, null) : named,
            url,
            url.repository().get());
    return named != null || guess == ForgeKind.GITHUB || RestForge.isGitea(http, site)
        ? new RestForge(http, site, remote)
        : new PlainBranches(
            "No forge was found at %s. If it is a GitHub or a Gitea, name it under forges in reeve.yaml."
                .formatted(url.host()));
  }
}
