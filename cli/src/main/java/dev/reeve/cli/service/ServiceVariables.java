package dev.reeve.cli.service;

import static java.util.Objects.requireNonNullElse;

import dev.reeve.base.config.Config;
import dev.reeve.base.config.ConfigFile;
import dev.reeve.base.config.TextFile;
import dev.reeve.base.failure.Failure;
import dev.reeve.stack.Home;
import java.io.File;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The part of a shell's environment that a service needs, and the file that gives it. */
final class ServiceVariables {
  private static final Pattern ALWAYS_READ =
      Pattern.compile(
          "PATH|TZ|XDG_(CACHE|CONFIG)_HOME|REEVE_(?!(HOME|INSTALL|LAUNCHER|BACKGROUND|TEST_.*)$)\\w+"
              + "|(?i:(https?|no)_proxy)|SSL_CERT_FILE|NODE_EXTRA_CA_CERTS|\\w+_CA_BUNDLE"
              + "|(JAVA|MAVEN|GRADLE|RUSTUP)_HOME|GOROOT|(MAMBA|CONDA)_EXE"
              + "|(GH|GITHUB)_(ENTERPRISE_)?TOKEN|GITEA_TOKEN");
  private static final Pattern NAMED =
      Pattern.compile("(?:-env[\"']?:\\s*+[\"']?|\\$\\{(?:env:)?)([A-Za-z_]\\w*+)");
  private static final Pattern ASSIGNMENT =
      Pattern.compile("(?m)^(\\w++)=(?:\"(?s:[^\"\\\\]++|\\\\.)*+\"|.*+)\\R?");

  private ServiceVariables() {}

  /** Those that Reeve always reads, those that the home's settings name, and {@code more}. */
  static SortedMap<String, String> of(Home home, Map<String, String> env, Collection<String> more) {
    for (String name : more) {
      if (!name.matches("\\w+") || !env.containsKey(name)) {
        throw Failure.invalid(
            "missing_variable", "--env takes the name of a variable that is exported here.");
      }
    }
    Set<String> named = namedIn(home);
    named.addAll(more);
    SortedMap<String, String> chosen = new TreeMap<>(env);
    chosen.keySet().removeIf(name -> !named.contains(name) && !ALWAYS_READ.matcher(name).matches());
    // The launcher's own choice of tools changes with the release.
    if (chosen.getOrDefault("REEVE_TOOLS", "").matches(".*/reeve/tools-\\d+")) {
      chosen.remove("REEVE_TOOLS");
    }
    return chosen;
  }

  /** The file with these values, and with all its other lines as they were. */
  static String merged(String file, Map<String, String> variables) {
    var text =
        new StringBuilder(
            ASSIGNMENT
                .matcher(file.isEmpty() || file.endsWith("\n") ? file : file + "\n")
                .replaceAll(old ->
                    variables.containsKey(old.group(1))
                        ? ""
                        : Matcher.quoteReplacement(old.group())));
    variables.forEach((name, value) ->
        text.append("%s=\"%s\"\n".formatted(name, value.replaceAll("[\\\\\"$`]", "\\\\$0"))));
    return text.toString();
  }

  private static Set<String> namedIn(Home home) {
    Config config = ConfigFile.load(home.config());
    Set<String> names = new HashSet<>();
    config.providers().values().forEach(provider -> names.add(provider.apiKeyEnv()));
    if (config.telegram() != null) {
      names.add(config.telegram().tokenEnv());
    }
    Stream.concat(
            Stream.of(home.config()),
            Stream.of(home.root().resolve("mcp"), home.brain().resolve("scenarios"))
                .flatMap(ServiceVariables::yamlFiles))
        .flatMap(file -> new TextFile(file.toString(), "invalid_config").read(file).stream())
        .flatMap(text -> NAMED.matcher(text.replaceAll("(?m)(^|\\h)#.*", "")).results())
        .forEach(reference -> names.add(reference.group(1)));
    return names;
  }

  private static Stream<Path> yamlFiles(Path directory) {
    return Stream.of(requireNonNullElse(directory.toFile().listFiles(), new File[0]))
        .filter(file -> file.getName().matches("[^.].*\\.ya?ml"))
        .map(File::toPath);
  }
}
