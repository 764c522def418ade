package dev.reeve.agent.build;

import dev.reeve.base.blob.Digests;
import dev.reeve.base.json.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The files and variables that configure a jail's package managers. */
final class JailSettings {
  /** Where the jail sees {@link #files}. */
  static final Path DIRECTORY = Path.of("/run/reeve/builds");

  /** The same in every jail, so that the files serve every project. */
  static final Path CACHE = Path.of("/run/reeve/cache");

  private static final Pattern REFERENCE =
      Pattern.compile("(?:(?:Bearer|Basic|token) )?\\$\\{(?:env\\.)?(\\w+)\\??}");

  final Map<String, String> files = new TreeMap<>();
  final Map<String, String> variables = new TreeMap<>();

  /** The addresses for which the user has a credential that stays outside. */
  final Set<String> withheld = new TreeSet<>();

  /** Why some of the user's settings could not be carried. */
  final List<String> problems = new ArrayList<>();

  private final Set<String> provided;

  /** Others set the variables named in {@code provided}. */
  JailSettings(Set<String> provided) {
    this.provided = provided;
  }

  /** Returns the file's path in the jail. */
  String file(String name, String text) {
    files.put(name, text);
    return DIRECTORY.resolve(name).toString();
  }

  String file(String name) {
    return files.getOrDefault(name, "");
  }

  void cache(String variable, String directory) {
    variables.put(variable, CACHE.resolve(directory).toString());
  }

  void carryVariables(UserHome user, String... names) {
    for (String name : names) {
      user.variable(name).ifPresent(value -> variables.put(name, withoutLogins(value)));
    }
  }

  /** Whether the value only names a variable that the jail has. Clients fail on one it lacks. */
  boolean isReference(String value) {
    Matcher reference = REFERENCE.matcher(value);
    return reference.matches() && provided.contains(reference.group(1));
  }

  /** Any number of addresses, less their user, password and query. */
  String withoutLogins(String addresses) {
    List<String> bare = new ArrayList<>();
    for (String address : Addresses.words(addresses)) {
      bare.add(Addresses.withoutLogin(address));
      if (!bare.getLast().equals(address)) {
        withheld.add(bare.getLast());
      }
    }
    return String.join(" ", bare);
  }

  String digest() {
    return Digests.of(Json.MAPPER.writeValueAsString(List.of(files, variables, withheld)));
  }
}
