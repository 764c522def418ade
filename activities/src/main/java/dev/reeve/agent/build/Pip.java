package dev.reeve.agent.build;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** pip, and the indexes that a project names for uv or Poetry. */
final class Pip implements PackageManager {
  private static final String FILE = "pip.conf";
  private static final List<String> SECTIONS = List.of("global", "install");
  private static final List<String> KEYS = List.of("index-url", "extra-index-url", "trusted-host");
  private static final Pattern INDEX = Pattern.compile("(?m)^ *+(?:-i|--index-url)[ =]*+(\\S+)");
  private static final Pattern SOURCE =
      Pattern.compile(
          "(?m)^ *+(?:--extra-index-url[ =]++|(?:-f|--find-links|-e|--editable)[ =]++|[\\w.,\\[\\]-]++ *+@ *+)?([^\\s#]+)");

  private final ToolDefaults defaults;

  Pip(ToolDefaults defaults) {
    this.defaults = defaults;
  }

  @Override
  public List<String> manifests() {
    return List.of("requirements*.txt", "pyproject.toml", "setup.py");
  }

  @Override
  public void carry(UserHome user, JailSettings jail) {
    KEYS.forEach(key -> jail.carryVariables(user, variable(key)));
    jail.carryVariables(user, "UV_DEFAULT_INDEX", "UV_INDEX_URL", "UV_EXTRA_INDEX_URL");
    Map<String, String> own = new LinkedHashMap<>();
    Stream.of(
            Path.of("/etc/xdg/pip/pip.conf"),
            Path.of("/etc/pip.conf"),
            user.path(".pip/pip.conf"),
            user.path("XDG_CONFIG_HOME", ".config").resolve("pip/pip.conf"),
            user.path("PIP_CONFIG_FILE", ".config/pip/pip.conf"))
        .distinct()
        .forEach(file -> own.putAll(Ini.python(user.read(file))));
    var carried = new StringBuilder();
    for (String section : SECTIONS) {
      carried.append("[").append(section).append("]\n");
      for (String key : KEYS) {
        String value = own.get(section + "." + key);
        if (value != null) {
          carried.append(key).append(" = ").append(jail.withoutLogins(value)).append('\n');
        }
      }
    }
    jail.variables.put("PIP_CONFIG_FILE", jail.file(FILE, carried.toString()));
  }

  @Override
  public void survey(ProjectFiles project, JailSettings jail, Needs needs)
      throws InterruptedException {
    for (ProjectFiles.File manifest : project.named(manifests())) {
      needs.programs.add("python3");
      List<String> indexes = new ArrayList<>();
      if (manifest.name().endsWith(".txt")) {
        indexes.addAll(manifest.find(INDEX));
        readRequirements(manifest, needs);
      } else if (manifest.name().endsWith(".toml")) {
        readProject(manifest, needs);
      } else {
        needs.dependencies();
      }
      if (indexes.isEmpty()) {
        indexes.addAll(setting("index-url", jail));
      }
      (indexes.isEmpty() ? defaults.of("pip") : indexes).forEach(needs::registry);
      setting("extra-index-url", jail).forEach(needs::registry);
    }
    for (ProjectFiles.File lock : project.named("uv.lock", "poetry.lock")) {
      needs.programs.add(lock.name().replace(".lock", ""));
      lock.text().lines().forEach(needs::registry);
    }
  }

  private static void readRequirements(ProjectFiles.File manifest, Needs needs) {
    for (String source : manifest.find(SOURCE)) {
      needs.dependencies();
      if (source.matches("(\\.\\./|/|file:).*")) {
        needs.path(manifest, source.replaceFirst("^file:(//)?", ""));
      } else {
        needs.source(manifest, source);
      }
    }
  }

  private static void readProject(ProjectFiles.File manifest, Needs needs) {
    JsonNode toml = Toml.lenient(manifest.text());
    if (Stream.of("dependencies", "optional-dependencies", "dependency-groups", "requires")
        .flatMap(key -> toml.findValues(key).stream())
        .anyMatch(list -> !list.isEmpty())) {
      needs.dependencies();
    }
    for (JsonNode requirement : toml.at("/project/dependencies")) {
      readRequirements(new ProjectFiles.File(manifest.path(), Toml.text(requirement)), needs);
    }
    for (String sources :
        List.of("uv/index", "uv/sources", "poetry/source", "poetry/dependencies")) {
      toml.at("/tool/" + sources).forEach(source -> Toml.readSource(manifest, source, needs));
    }
  }

  private static List<String> setting(String key, JailSettings jail) {
    Map<String, String> file = Ini.python(jail.file(FILE));
    String configured = file.getOrDefault("install." + key, file.getOrDefault("global." + key, ""));
    return Addresses.words(jail.variables.getOrDefault(variable(key), configured));
  }

  private static String variable(String key) {
    return "PIP_" + key.toUpperCase(Locale.ROOT).replace('-', '_');
  }
}
