package dev.reeve.automation.trial;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.io.Resources;
import dev.reeve.base.config.NamedFiles;
import dev.reeve.base.config.TextFile;
import dev.reeve.base.config.YamlValue;
import dev.reeve.base.failure.Failure;
import dev.reeve.resource.brain.Brain;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The manifests, as the running brain has them. No revision under trial has a say in them. */
public final class Benchmarks {

  public static final String BUILT_IN = "starter";

  private static final String FOUNDRY = "foundry";
  private static final List<String> EXTENSIONS = List.of(".yaml", ".yml");

  /** One benchmark, or what is wrong with its file. */
  public record Entry(
      String name, @Nullable String description, List<String> tasks, @Nullable String error) {}

  private final Path directory;

  public Benchmarks(Path brain) {
    directory = brain.resolve(Brain.EVALUATION);
  }

  /** In alphabetical order, valid or not. */
  public List<Entry> list() {
    return names().stream().map(this::entry).toList();
  }

  Manifest benchmark(Subject.Benchmark wanted) {
    String name = checked(wanted.name());
    if (wanted.source() != null) {
      return Manifest.ofBenchmark(
          YamlValue.parse(new TextFile(name, "invalid_benchmark"), wanted.source()));
    }
    return Manifest.ofBenchmark(
        read(name)
            .or(() -> Optional.of(name).filter(BUILT_IN::equals).map(_ -> builtIn()))
            .orElseThrow(() ->
                Failure.notFound(
                    "benchmark_not_found",
                    "There is no benchmark \"%s\" in brain/%s. %s"
                        .formatted(
                            name,
                            Brain.EVALUATION,
                            NamedFiles.ofYaml(directory).advice(name, names())))));
  }

  Manifest foundry() {
    return Manifest.ofFoundry(orBlank(FOUNDRY));
  }

  Manifest scenario(String name) {
    return Manifest.ofScenario(orBlank("scenarios/" + checked(name)));
  }

  private Entry entry(String name) {
    try {
      Manifest manifest = benchmark(new Subject.Benchmark(name, null, null));
      return new Entry(
          name,
          manifest.description(),
          manifest.tasks(null).stream().map(Task.Draft::name).toList(),
          null);
    } catch (Failure problem) {
      return new Entry(name, null, List.of(), problem.getMessage());
    }
  }

  private List<String> names() {
    Stream<String> own =
        NamedFiles.ofYaml(directory).names().stream().filter(name -> !name.equals(FOUNDRY));
    return Stream.concat(own, Stream.of(BUILT_IN)).distinct().sorted().toList();
  }

  private Optional<YamlValue> read(String name) {
    return EXTENSIONS.stream()
        .flatMap(extension -> {
          TextFile file = fileOf(name + extension);
          return file
              .read(directory.resolve(name + extension))
              .map(text -> YamlValue.parse(file, text))
              .stream();
        })
        .reduce((_, second) -> {
          throw second.error("there is also a " + name + ".yaml. Remove one.");
        });
  }

  private YamlValue orBlank(String name) {
    return read(name).orElseGet(() -> YamlValue.parse(fileOf(name + ".yaml"), ""));
  }

  private static YamlValue builtIn() {
    try {
      return YamlValue.parse(
          fileOf(BUILT_IN),
          Resources.toString(
              requireNonNull(Benchmarks.class.getResource(BUILT_IN + ".yaml")), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String checked(String name) {
    if (!Manifest.NAME.matcher(name).matches()) {
      throw Failure.invalid(
          "invalid_benchmark",
          "A name is up to 64 letters from A to Z, digits, dots, hyphens and underscores.");
    }
    return name;
  }

  private static TextFile fileOf(String file) {
    return new TextFile("brain/" + Brain.EVALUATION + "/" + file, "invalid_benchmark");
  }
}
