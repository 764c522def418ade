package dev.reeve.agent.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.agent.tool.Jails;
import dev.reeve.resource.project.Workplace;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** Asks each tool once, in a jail whose directories no agent has written to. */
final class InstalledTools implements ToolDefaults {
  private static final int LONGEST_ANSWER = 4 << 20;
  private static final String SUPER_POM = "org/apache/maven/model/pom-4.0.0.xml";

  /** The first on the PATH may be a shim that works only in a project, so each is tried. */
  private static final String SCRIPT =
      """
      each() { type -ap "$1" | while read -r program; do "$2" "$program" </dev/null && break; done; }
      registry() { "$1" config get registry; }
      superPom() { cat "$(dirname "$(readlink -f "$1")")"/../lib/maven-model-builder*.jar; }
      index() {
        "$1" -c 'from pip._internal.models.index import PyPI as it
      print(it.simple_url, "https://" + it.file_storage_domain)'
      }
      export COREPACK_ENABLE_NETWORK=0 npm_config_update_notifier=false
      case $(cat) in
        npm) each npm registry ;;
        yarn) each yarn registry ;;
        maven) each mvn superPom ;;
        pip) each python3 index ;;
      esac
      """;

  private final Jails jails;
  private final Path directory;
  private final Map<String, List<String>> answers = new ConcurrentHashMap<>();

  InstalledTools(Jails jails, Path directory) {
    this.jails = jails;
    this.directory = directory;
  }

  @Override
  public List<String> of(String tool) throws InterruptedException {
    List<String> answer = answers.get(tool);
    if (answer == null) {
      answer = ask(tool);
      answers.put(tool, answer);
    }
    return answer;
  }

  private List<String> ask(String tool) throws InterruptedException {
    try {
      Path empty = Files.createDirectories(directory).toRealPath();
      var place = new Workplace("defaults", null, empty, empty, empty, empty, empty);
      byte[] printed =
          jails.inspect(place, SCRIPT, tool.getBytes(UTF_8), LONGEST_ANSWER).stdout().bytes();
      return tool.equals("maven") ? central(printed) : Addresses.words(new String(printed, UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<String> central(byte[] jar) throws IOException {
    try (var entries = new ZipInputStream(new ByteArrayInputStream(jar))) {
      for (ZipEntry entry = entries.getNextEntry(); entry != null; entry = entries.getNextEntry()) {
        if (entry.getName().equals(SUPER_POM)) {
          return Xml.parse(new String(entries.readNBytes(LONGEST_ANSWER), UTF_8)).stream()
              .flatMap(pom -> pom.all("repositories", "repository", "url"))
              .map(Xml::text)
              .toList();
        }
      }
      return List.of();
    }
  }
}
