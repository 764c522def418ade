package dev.reeve.resource.forge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.reeve.base.failure.Failure;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The user's own way to a repository's remote: their git, its settings, and their environment. An
 * agent can write in the repository, so no setting that names a program is taken from it.
 */
final class GitAccess {
  private static final Duration QUICK = Duration.ofSeconds(30);
  private static final Pattern TRANSPORT =
      Pattern.compile("(credential|http|ssh|protocol|safe)\\..*|core\\.(sshcommand|gitproxy)");
  private static final Pattern INERT =
      Pattern.compile(
          "(remote|url)\\..*|credential\\.(.*\\.)?(username|usehttppath)"
              + "|http\\.(.*\\.)?(extraheader|proxy|sslcainfo)");
  private static final Pattern KEPT_VARIABLE =
      Pattern.compile("(?!GIT_).*|GIT_(SSH|SSL|PROXY|CONFIG|HTTP|EXEC_PATH).*");

  /** git gives the section and the last name of a key in lower case. */
  private record Setting(String key, String value) {}

  private final Path directory;
  private final Path git;
  private final Map<String, String> environment = new HashMap<>();
  private final List<Setting> settings = new ArrayList<>();

  /** Programs run in {@code directory}, which no agent can write. */
  GitAccess(Forges.Host host, Path repository, Path directory) throws InterruptedException {
    this.directory = directory;
    environment.putAll(host.environment());
    environment.keySet().removeIf(name -> !KEPT_VARIABLE.matcher(name).matches());
    environment.put(
        "PATH",
        Stream.of(environment.getOrDefault("PATH", "/usr/bin:/bin").split(":", -1))
            .filter(entry -> entry.startsWith("/"))
            .filter(entry -> !Path.of(entry).normalize().startsWith(repository))
            .collect(joining(":")));
    environment.putAll(
        Map.of(
            "GIT_TERMINAL_PROMPT", "0",
            "GIT_ASKPASS", "",
            "SSH_ASKPASS_REQUIRE", "never",
            "GCM_INTERACTIVE", "never",
            "LC_ALL", "C"));
    // Their own build knows the system's settings, certificates and credential helpers.
    git = onPath("git").orElse(host.git());
    read(repository.resolve(".git"));
  }

  /** Where {@code git push} would go: the default for pushes, or origin, or the first remote. */
  Optional<RemoteUrl> pushUrl() {
    Stream<String> names =
        settings.stream()
            .map(Setting::key)
            .filter(key -> key.matches("remote\\..+\\.url"))
            .map(key -> key.substring("remote.".length(), key.lastIndexOf('.')));
    return Stream.concat(
            Stream.concat(values("remote.pushdefault").reversed().stream(), Stream.of("origin")),
            names)
        .flatMap(name -> pushUrl(name).stream())
        .findFirst()
        .map(RemoteUrl::new);
  }

  /** Their git with their transport settings alone, to which {@code remote} is the one remote. */
  Program git(RemoteUrl url, Duration timeout) {
    List<Setting> chosen = new ArrayList<>(settings);
    chosen.removeIf(setting -> !TRANSPORT.matcher(setting.key()).matches());
    chosen.addAll(
        List.of(
            new Setting("remote.remote.url", url.withCredentials()),
            new Setting("maintenance.auto", "false"),
            new Setting("gc.auto", "0")));
    // Unlike arguments, variables are hidden from the machine's other users.
    Map<String, String> variables = new HashMap<>(environment);
    variables.putAll(
        Map.of(
            "GIT_DIR",
            directory.toString(),
            "GIT_CONFIG_GLOBAL",
            "/dev/null",
            "GIT_CONFIG_NOSYSTEM",
            "1",
            "GIT_CONFIG_COUNT",
            Integer.toString(chosen.size())));
    for (int i = 0; i < chosen.size(); i++) {
      variables.put("GIT_CONFIG_KEY_" + i, chosen.get(i).key());
      variables.put("GIT_CONFIG_VALUE_" + i, chosen.get(i).value());
    }
    return new Program(git, directory, variables, timeout);
  }

  String variable(String name) {
    return environment.getOrDefault(name, "").strip();
  }

  /** The token that GitHub's own command has stored for the host. */
  Optional<String> ghToken(String host) throws InterruptedException {
    Optional<Path> gh = onPath("gh");
    if (gh.isEmpty()) {
      return Optional.empty();
    }
    // gh would give a variable's token for any host at all.
    Map<String, String> variables = new HashMap<>(environment);
    variables.keySet().removeIf(name -> name.matches("(GH|GITHUB)_(ENTERPRISE_)?TOKEN"));
    return Optional.of(
            new Program(gh.get(), directory, variables, QUICK)
                .run("auth", "token", "--hostname", host))
        .filter(Program.Exit::succeeded)
        .map(exit -> exit.out().strip());
  }

  /** The fields that their credential helpers know for an address; none if they have no answer. */
  Map<String, String> storedLogin(RemoteUrl url) throws InterruptedException {
    Program.Exit exit =
        git(url, QUICK)
            .feed(("url=" + url.withCredentials() + "\n\n").getBytes(UTF_8), "credential", "fill");
    Map<String, String> fields = new HashMap<>();
    exit.out()
        .lines()
        .map(line -> line.split("=", 2))
        .filter(field -> exit.succeeded() && field.length == 2)
        .forEach(field -> fields.put(field[0], field[1]));
    return fields;
  }

  private void read(Path gitDirectory) throws InterruptedException {
    Map<String, String> variables = new HashMap<>(environment);
    variables.put("GIT_DIR", gitDirectory.toString());
    Program.Exit exit =
        new Program(git, directory, variables, QUICK)
            .run("config", "--list", "--null", "--show-scope", "--show-origin");
    if (!exit.succeeded()) {
      throw Failure.invalid("git_failed", "git cannot read its settings: " + exit.err());
    }
    // The jail keeps that one file read-only, but cannot keep git from being led to another.
    String guarded = "file:" + (Files.isDirectory(gitDirectory) ? gitDirectory + "/config" : "");
    String[] fields = exit.out().split("\0", -1);
    for (int i = 0; i + 2 < fields.length; i += 3) {
      String[] pair = fields[i + 2].split("\n", 2);
      var setting = new Setting(pair[0], pair.length == 2 ? pair[1] : "true");
      boolean isTheirs = List.of("system", "global", "command").contains(fields[i]);
      boolean isGuarded = fields[i + 1].equals(guarded) || guarded.equals("file:");
      if (isTheirs || (isGuarded && runsNothingNew(setting))) {
        settings.add(setting);
      }
    }
  }

  /** A helper that is one word is a program that the user has installed. */
  private static boolean runsNothingNew(Setting setting) {
    return INERT.matcher(setting.key()).matches()
        || (setting.key().matches("credential\\.(.*\\.)?helper")
            && setting.value().matches("[\\w-]*"));
  }

  private Optional<String> pushUrl(String remote) {
    Optional<String> url = values("remote." + remote + ".url").stream().findFirst();
    return values("remote." + remote + ".pushurl").stream()
        .findFirst()
        .map(own -> rewritten(own, ".insteadof").orElse(own))
        .or(() -> url.flatMap(it -> rewritten(it, ".pushinsteadof")))
        .or(() -> url.flatMap(it -> rewritten(it, ".insteadof")))
        .or(() -> url);
  }

  private Optional<String> rewritten(String url, String rule) {
    return settings.stream()
        .filter(it -> it.key().startsWith("url.") && it.key().endsWith(rule))
        .filter(it -> url.startsWith(it.value()))
        .max(Comparator.comparingInt(it -> it.value().length()))
        .map(it ->
            it.key().substring("url.".length(), it.key().length() - rule.length())
                + url.substring(it.value().length()));
  }

  private List<String> values(String key) {
    return settings.stream().filter(it -> it.key().equals(key)).map(Setting::value).toList();
  }

  private Optional<Path> onPath(String name) {
    return Stream.of(variable("PATH").split(":", -1))
        .map(entry -> Path.of(entry, name))
        .filter(file -> file.isAbsolute() && Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }
}
