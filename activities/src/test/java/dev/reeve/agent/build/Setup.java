package dev.reeve.agent.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A user's home and a project's files. Each tool's default registry is {@code TOOL.default}. */
final class Setup {
  private static final List<PackageManager> MANAGERS =
      Builds.managers(tool -> List.of("https://" + tool + ".default/"));

  private final Path home;
  private final Map<String, String> environment = new HashMap<>();
  private final StringBuilder listing = new StringBuilder();

  Setup(Path home) {
    this.home = home;
    environment.put("HOME", home.toString());
  }

  Setup user(String path, String text) throws IOException {
    Files.createDirectories(home.resolve(path).getParent());
    Files.writeString(home.resolve(path), text);
    return this;
  }

  Setup variable(String name, String value) {
    environment.put(name, value);
    return this;
  }

  Setup project(String path, String text) {
    listing.append(path).append('\0').append(text).append('\0');
    return this;
  }

  JailSettings carried(String... secrets) {
    var jail = new JailSettings(Set.of(secrets));
    MANAGERS.forEach(manager -> manager.carry(new UserHome(environment), jail));
    return jail;
  }

  Needs needs() throws InterruptedException {
    var needs = new Needs(Path.of("/projects/app"));
    JailSettings jail = carried();
    for (PackageManager manager : MANAGERS) {
      manager.survey(ProjectFiles.parse(listing.toString().getBytes(UTF_8)), jail, needs);
    }
    return needs;
  }

  List<String> hosts() throws InterruptedException {
    return needs().registries().endpoints().stream()
        .map(endpoint -> Addresses.show(endpoint).replace(":443", ""))
        .toList();
  }
}
