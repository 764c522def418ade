package dev.reeve.migrations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.stack.fixture.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.jooq.codegen.GenerationTool;
import org.jooq.meta.jaxb.Configuration;
import org.jooq.meta.jaxb.Database;
import org.jooq.meta.jaxb.ForcedType;
import org.jooq.meta.jaxb.Generate;
import org.jooq.meta.jaxb.Generator;
import org.jooq.meta.jaxb.Jdbc;
import org.jooq.meta.jaxb.Logging;
import org.jooq.meta.jaxb.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.ds.PGSimpleDataSource;

class GeneratedClassesTest {
  private static final Path COMMITTED = Path.of("src/generated/java");

  @Test
  void theCommittedClassesMatchTheMigratedSchema(@TempDir Path fresh) throws Exception {
    String url = TestServers.shared().newDatabase();
    var database = new PGSimpleDataSource();
    database.setUrl(url);
    Migrations.apply(database);

    if (Boolean.getBoolean("reeve.regenerate")) {
      generate(url, COMMITTED);
    }
    generate(url, fresh);

    assertThat(sources(COMMITTED))
        .as("run ./dev jooq after a migration")
        .isNotEmpty()
        .isEqualTo(sources(fresh));
  }

  private static void generate(String url, Path directory) throws Exception {
    GenerationTool.generate(
        new Configuration()
            .withLogging(Logging.WARN)
            .withJdbc(new Jdbc().withUrl(url))
            .withGenerator(
                new Generator()
                    .withDatabase(
                        new Database()
                            .withInputSchema("public")
                            .withOutputSchemaToDefault(true)
                            .withExcludes("flyway_schema_history")
                            .withIncludeIndexes(false)
                            .withIncludeRoutines(false)
                            .withIncludeCheckConstraints(false)
                            .withIncludeForeignKeys(false)
                            .withForcedTypes(
                                new ForcedType()
                                    .withName("INSTANT")
                                    .withIncludeTypes("(?i:timestamp.*zone|timestamptz)")))
                    .withGenerate(
                        new Generate()
                            .withJavadoc(false)
                            .withWhereMethodOverrides(false)
                            .withRenameMethodOverrides(false))
                    .withTarget(
                        new Target()
                            .withPackageName("dev.reeve.migrations.jooq")
                            .withDirectory(directory.toAbsolutePath().toString()))));
  }

  private static Map<Path, String> sources(Path root) throws IOException {
    var sources = new TreeMap<Path, String>();
    try (var files = Files.walk(root)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        sources.put(root.relativize(file), Files.readString(file));
      }
    }
    return sources;
  }
}
