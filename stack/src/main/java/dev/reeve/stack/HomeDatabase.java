package dev.reeve.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A home's PostgreSQL database, embedded or not, as its own programs dump and load it. */
public final class HomeDatabase implements AutoCloseable {
  /** The parameters of a JDBC URL that libpq takes from its environment. */
  private static final Map<String, String> VARIABLES =
      Map.of(
          "user", "PGUSER",
          "password", "PGPASSWORD",
          "options", "PGOPTIONS",
          "sslmode", "PGSSLMODE",
          "sslrootcert", "PGSSLROOTCERT",
          "sslcert", "PGSSLCERT",
          "sslkey", "PGSSLKEY");

  private static final Pattern MIGRATION = Pattern.compile("V\\d+__\\w+\\.sql");

  private final Tools tools;
  private final String url;
  private final @Nullable EmbeddedStack startedHere;

  private HomeDatabase(Tools tools, String url, @Nullable EmbeddedStack startedHere) {
    this.tools = tools;
    this.url = url;
    this.startedHere = startedHere;
  }

  /** Without a URL it is the embedded one, which is started unless a Reeve is running it. */
  public static HomeDatabase open(Home home, Tools tools, @Nullable String configuredUrl)
      throws IOException {
    if (configuredUrl != null) {
      return new HomeDatabase(tools, configuredUrl, null);
    }
    if (EmbeddedStack.isRunning(home)) {
      Path directory = directoryIn(home);
      String running = PostgresRecipe.url(directory, Ports.kept(directory.resolve("ports")));
      return new HomeDatabase(tools, running, null);
    }
    var stack = EmbeddedStack.start(home, tools, Set.of(Server.POSTGRES));
    try {
      return new HomeDatabase(tools, stack.postgresUrl(), stack);
    } catch (RuntimeException e) {
      stack.close();
      throw e;
    }
  }

  /** The file names of the migrations that a dump has had. It needs no server. */
  public static List<String> migrationsIn(Tools tools, Path dump)
      throws IOException, InterruptedException {
    String history =
        Pipeline.run(
                Pipeline.command(
                    tools.program("pg_restore"),
                    "--data-only",
                    "--table=flyway_schema_history",
                    "--file=-",
                    dump))
            .require("The backup's database could not be read");
    return MIGRATION.matcher(history).results().map(MatchResult::group).toList();
  }

  static boolean isEmbeddedIn(Home home) {
    return Files.isDirectory(directoryIn(home).resolve(PostgresRecipe.CLUSTER));
  }

  /** For JDBC, with the password in it. */
  public String url() {
    return url;
  }

  /** Writes the database as it is at one instant, and holds up no writer. */
  public void dump(Path file) throws IOException, InterruptedException {
    // Reeve creates pgvector where it may, and no table depends on it.
    run(
            "pg_dump",
            "--format=custom",
            "--compress=zstd:1",
            "--exclude-extension=vector",
            "--file=" + file)
        .require("The database could not be read");
  }

  /** Loads all of the dump or nothing, and only into a database that has no table. */
  public void load(Path file) throws IOException, InterruptedException {
    if (holds(
        "exists (select from pg_class join pg_namespace on pg_namespace.oid = relnamespace"
            + " where relkind = 'r' and nspname !~ '^(pg_|information_schema$)')")) {
      throw new StackFailure(
          "The database %s has tables, and a restore overwrites nothing. Put a reeve.yaml in the new home whose servers.postgres names an empty database, or none for the embedded one."
              .formatted(address()));
    }
    run(
            "pg_restore",
            "--single-transaction",
            "--no-owner",
            "--no-privileges",
            "--no-comments",
            "--no-tablespaces",
            file.toString())
        .require("The database could not be loaded");
    if (!holds("to_regclass('sessions') is not null")) {
      throw new StackFailure(
          "The backup's tables are not in the schema that Reeve would use. Restore into an empty database, with the currentSchema that the original's servers.postgres had.");
    }
  }

  @Override
  public void close() {
    if (startedHere != null) {
      startedHere.close();
    }
  }

  private boolean holds(String condition) throws IOException, InterruptedException {
    return run("psql", "--no-psqlrc", "--tuples-only", "--command=select " + condition)
        .require("The database could not be reached")
        .strip()
        .equals("t");
  }

  private Pipeline run(String program, String... arguments)
      throws IOException, InterruptedException {
    ProcessBuilder command =
        Pipeline.command(tools.program(program), "--no-password", "--dbname=" + address());
    command.command().addAll(List.of(arguments));
    // Other users can read a command line, but not its environment.
    command.environment().putAll(variables());
    return Pipeline.run(command);
  }

  private String address() {
    return url.replaceFirst("^jdbc:", "").replaceFirst("\\?.*", "");
  }

  private Map<String, String> variables() {
    Map<String, String> variables = new HashMap<>(Map.of("PGCONNECT_TIMEOUT", "20"));
    String schema = "";
    for (String parameter : url.replaceFirst("^[^?]*\\??", "").split("&", -1)) {
      String[] parts = parameter.split("=", 2);
      String value = parts.length == 1 ? "true" : URLDecoder.decode(parts[1], UTF_8);
      String variable = VARIABLES.get(parts[0]);
      if (variable != null) {
        variables.put(variable, value);
      } else if (parts[0].equals("ssl") && value.equals("true")) {
        variables.putIfAbsent("PGSSLMODE", "verify-full");
      } else if (parts[0].equals("currentSchema")) {
        schema = " -c search_path=" + value.replace(" ", "\\ ");
      }
    }
    variables.merge("PGOPTIONS", schema, String::concat);
    return variables;
  }

  private static Path directoryIn(Home home) {
    return home.data().resolve("postgres");
  }
}
