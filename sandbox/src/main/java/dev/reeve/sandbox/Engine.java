package dev.reeve.sandbox;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * An engine that answers and has the image, and the options in which Docker and Podman differ.
 *
 * @param path the image's {@code PATH}
 * @param reeve who Reeve runs as
 */
record Engine(
    EngineClient client, Provenance provenance, String path, User reeve, boolean rootless) {
  private static final String PODMAN = "podman";
  private static final String USUAL_PATH =
      "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

  static Engine find(ContainerSettings settings, Map<String, String> environment) {
    List<String> problems = new ArrayList<>();
    for (String name : settings.engines()) {
      try {
        return of(EngineClient.find(name, environment), settings.image());
      } catch (IOException e) {
        problems.add(name + ": " + e.getMessage());
      }
    }
    throw SandboxException.unsupported(
        "No container engine can run %s.\n%s"
            .formatted(settings.image(), String.join("\n", problems)));
  }

  private static Engine of(EngineClient client, String image) throws IOException {
    User reeve = User.current();
    // Some systems install Podman under Docker's name.
    String[] said = client.ask(List.of("--version")).split(" ", -1);
    boolean podman = !said[0].equals("Docker");
    String version = said[said.length - 1];
    boolean rootless = reeve.uid() != 0;
    if (!podman) {
      String info =
          client.ask(List.of("info", "--format", "{{.ServerVersion}} {{.SecurityOptions}}"));
      version = info.split(" ", -1)[0];
      rootless = info.contains("name=rootless");
    }
    List<String> facts = inspect(client, image);
    String digest = "sha256:" + facts.getFirst().replaceFirst("^sha256:", "");
    String path =
        facts.stream()
            .filter(line -> line.startsWith("PATH="))
            .map(line -> line.substring("PATH=".length()))
            .findFirst()
            .orElse(USUAL_PATH);
    var provenance = new Provenance(podman ? PODMAN : "docker", version, image, digest);
    return new Engine(client, provenance, path, reeve, rootless);
  }

  private static List<String> inspect(EngineClient client, String image) throws IOException {
    String format = "{{.Id}}{{range .Config.Env}}{{println}}{{.}}{{end}}";
    try {
      return client
          .ask(List.of("image", "inspect", "--format", format, "--", image))
          .lines()
          .toList();
    } catch (IOException e) {
      throw new IOException(e.getMessage() + "\nReeve pulls no image. Build or pull it first.", e);
    }
  }

  /** The user as whom a container owns Reeve's files, with no mapping of Reeve's making. */
  User owner() {
    return rootless && !isPodman() ? User.ROOT : reeve;
  }

  /** What only this engine needs, to run as {@code user} with nothing of the host's settings. */
  List<String> options(User user) {
    List<String> options = new ArrayList<>(List.of("--user=" + user));
    if (isPodman()) {
      // Or two bytes of input would detach the client.
      options.addAll(List.of("--detach-keys=", "--no-hosts", "--systemd=false"));
      if (rootless) {
        options.add("--userns=keep-id:uid=%d,gid=%d".formatted(user.uid(), user.gid()));
      }
    } else {
      // A name without a value keeps out the proxies of the client's config.json.
      Stream.of("HTTP_PROXY", "HTTPS_PROXY", "FTP_PROXY", "NO_PROXY", "ALL_PROXY")
          .flatMap(name -> Stream.of(name, name.toLowerCase(Locale.ROOT)))
          .forEach(name -> options.add("--env=" + name));
    }
    return options;
  }

  List<String> alone() {
    return List.of("--network=none", "--hostname=" + EtcCopy.HOSTNAME);
  }

  /**
   * Podman would not remove a holder that another container names, and Docker takes only a name.
   */
  List<String> joining(NetworkNamespace network) {
    return isPodman()
        ? List.of(
            "--network=ns:/proc/%d/ns/net".formatted(network.pid()),
            "--hostname=" + EtcCopy.HOSTNAME)
        : List.of("--network=container:" + network.name());
  }

  /** Where the engine can, Reeve's files are shown as {@code user}'s own. */
  String bind(Mount mount, User user) {
    String mapping =
        isPodman() && !rootless && !user.equals(reeve)
            ? ",idmap=uids="
                + swap(reeve.uid(), user.uid())
                + ";gids="
                + swap(reeve.gid(), user.gid())
            : "";
    return "--mount=type=bind,%s,%s%s%s"
        .formatted(
            field("source", mount.source()),
            field("target", mount.target()),
            mount.writable() ? "" : ",readonly",
            mapping);
  }

  /** Both ways, since the runtime makes mount points as root, who must have an id on the disk. */
  private static String swap(int one, int other) {
    return (one == other ? "%1$d-%2$d-1" : "%1$d-%2$d-1#%2$d-%1$d-1").formatted(one, other);
  }

  /** Podman would fill it with what it covers. */
  String emptyDirectory(Path target) {
    return "--mount=type=tmpfs,%s,readonly,tmpfs-mode=755%s"
        .formatted(field("target", target), isPodman() ? ",notmpcopyup" : "");
  }

  private boolean isPodman() {
    return provenance.backend().equals(PODMAN);
  }

  /** Both engines read the option as CSV, whose reader drops a carriage return. */
  private static String field(String name, Path path) {
    if (path.toString().contains("\r")) {
      throw SandboxException.unsupported(
          "No engine can mount a name with a carriage return: " + path);
    }
    return "\"" + name + "=" + path.toString().replace("\"", "\"\"") + "\"";
  }
}
