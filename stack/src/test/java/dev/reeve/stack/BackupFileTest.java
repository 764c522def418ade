package dev.reeve.stack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.stack.fixture.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.DriverManager;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupFileTest {
  private static final Tools TOOLS = Tools.from(System.getenv());
  private static @TempDir Path shared;
  private static Home original;
  private static String database;
  private static Path backup;
  private Home fresh;

  @BeforeAll
  static void backUp() throws Exception {
    original = Home.at(shared.resolve("old home"));
    original.prepare();
    database = TestServers.shared().newDatabase();
    try (var connection = DriverManager.getConnection(database);
        var statement = connection.createStatement()) {
      statement.execute("create table flyway_schema_history as select 'V999__later.sql' as script");
    }
    Files.delete(original.brain());
    Files.createSymbolicLink(original.brain(), Files.createDirectory(shared.resolve("dotfiles")));
    Files.createSymbolicLink(original.config(), Files.writeString(shared.resolve("yaml"), "old"));
    for (String file :
        new String[] {
          "brain/.git/objects/ab/cd",
          "brain/.git/refs/heads/main.lock",
          "keys/secrets-1.key",
          "logs/reeve.log",
          "sessions/a/cache/package",
          "sessions/a/workspace/cache/größe\n.txt",
          "sessions/a/workspace/Cargo.lock"
        }) {
      write(file, "content");
    }
    write("sessions/a/workspace/.git/objects/info/alternates", original.sessions() + "/a/objects");
    Path workspace = original.sessions().resolve("a/workspace");
    Files.createSymbolicLink(workspace.resolve("out"), Path.of("../../../keys"));
    Files.setPosixFilePermissions(
        workspace.resolve("cache"), PosixFilePermissions.fromString("r-xr-xr-x"));
    byte[] noise = new byte[1 << 20];
    new Random(1).nextBytes(noise);
    Files.write(workspace.resolve("noise"), noise);
    backup = Backup.take(original, TOOLS, database, shared.resolve("backup")).file();
  }

  @BeforeEach
  void chooseHome(@TempDir Path directory) {
    fresh = Home.at(directory.resolve("new home"));
  }

  @Test
  void theFilesComeBackAtAnotherPath() throws Exception {
    restore(backup);

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(backup)))
        .isEqualTo("rw-------");
    assertThat(Directories.names(fresh.root()))
        .containsExactly("brain", "format", "keys", "reeve.yaml", "sessions");
    assertThat(fresh.config()).hasContent("old");
    assertThat(fresh.brain().resolve(".git/objects/ab/cd")).hasContent("content");
    assertThat(fresh.brain().resolve(".git/refs/heads")).isEmptyDirectory();
    Path workspace = fresh.sessions().resolve("a/workspace");
    assertThat(workspace.resolveSibling("cache")).doesNotExist();
    assertThat(workspace.resolve("cache/größe\n.txt")).hasContent("content");
    assertThat(workspace.resolve("Cargo.lock")).exists();
    assertThat(workspace.resolve("out")).isSymbolicLink();
    assertThat(workspace.resolve(".git/objects/info/alternates"))
        .hasContent(fresh.sessions() + "/a/objects");
  }

  @Test
  void theNewHomesOwnConfigurationStands() throws Exception {
    Files.createDirectories(fresh.root());
    Files.writeString(fresh.config(), "new");

    restore(backup);

    assertThat(fresh.config()).hasContent("new");
    assertThat(fresh.root().resolve("reeve.yaml.from-backup")).hasContent("old");
  }

  @Test
  void theSchemaIsKnownBeforeADatabaseIsTouched() throws Exception {
    try (var restoration = Restoration.begin(fresh, TOOLS, backup)) {
      assertThat(HomeDatabase.migrationsIn(TOOLS, restoration.dump()))
          .containsExactly("V999__later.sql");
    }
  }

  @Test
  void nothingIsOverwritten() {
    assertThatThrownBy(() -> Backup.take(original, TOOLS, database, backup))
        .hasMessageContaining("a backup overwrites nothing");
    assertThatThrownBy(() -> Backup.take(original, TOOLS, database, original.root().resolve("b")))
        .hasMessageContaining("Name a file elsewhere");
    assertThatThrownBy(() -> Restoration.begin(original, TOOLS, backup))
        .hasMessageContaining("is not empty");
  }

  @Test
  void aFileThatIsCutOffOrAlteredRestoresNothing() throws IOException {
    byte[] whole = Files.readAllBytes(backup);
    byte[] altered = whole.clone();
    altered[whole.length / 2] ^= 1;
    for (byte[] damaged :
        new byte[][] {
          Arrays.copyOf(whole, whole.length / 2), Arrays.copyOf(whole, whole.length - 1), altered
        }) {
      Path file = Files.write(shared.resolve("damaged"), damaged);
      assertThatThrownBy(() -> restore(file)).hasMessageContaining("is cut off or damaged");
      assertThat(fresh.root()).isEmptyDirectory();
    }
  }

  @Test
  void anotherKindOfFileIsRefused() throws Exception {
    Path foreign = shared.resolve("foreign.tar.zst");
    Pipeline.run(
            Pipeline.command("tar", "--create", "--directory=" + shared, "yaml"),
            Pipeline.command(TOOLS.program("zstd"), "-o", foreign))
        .require("No archive");
    for (Path file : new Path[] {foreign, shared.resolve("yaml")}) {
      assertThatThrownBy(() -> restore(file)).hasMessageContaining("not made by `reeve backup`");
    }
    assertThat(fresh.root()).doesNotExist();
    assertThatThrownBy(() -> Manifest.parse("format=2", foreign))
        .hasMessageContaining("from a newer Reeve");
  }

  @Test
  void aRestoreThatWasCutOffKeepsReeveOutUntilItIsRepeated() throws Exception {
    Files.createDirectories(fresh.root().resolve(Restoration.WORK).resolve("home/keys/stale"));
    assertThatThrownBy(fresh::prepare).hasMessageContaining("has not finished");

    restore(backup);

    fresh.prepare();
    assertThat(Directories.names(fresh.root().resolve("keys"))).containsExactly("secrets-1.key");
  }

  private void restore(Path file) throws IOException, InterruptedException {
    try (var restoration = Restoration.begin(fresh, TOOLS, file)) {
      restoration.finish();
    }
  }

  private static void write(String name, String content) throws IOException {
    Path file = original.root().resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, content);
  }
}
