package dev.reeve.record.secret;

import static dev.reeve.migrations.jooq.Tables.SECRETS;
import static dev.reeve.record.Stores.BUS;
import static dev.reeve.record.Stores.DATABASE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.base.db.Database;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.Stores;
import dev.reeve.stack.fixture.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.jooq.exception.DataAccessException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
  private static final String VALUE = "value-0123456789";

  private KeyDirectory keys;
  private Secrets secrets;

  @BeforeEach
  void setUp(@TempDir Path home) {
    keys = new KeyDirectory(home.resolve("keys"));
    secrets = new Secrets(DATABASE, BUS, keys);
  }

  @AfterEach
  void tearDown() {
    DATABASE.sql().deleteFrom(SECRETS).execute();
  }

  @Test
  void aValueThatIsNeededDuringAnOutageIsWaitedFor() {
    try (var database = new Database(TestServers.shared().newDatabase())) {
      var store = new Secrets(database, BUS, keys);
      store.set("A", VALUE);
      store.set("B", "12345678");
      database
          .sql()
          .execute(
              """
              create sequence reads;
              create function answers() returns boolean language plpgsql as $$ begin
                if nextval('reads') <= 2 then raise sqlstate '57P01'; end if;
                return true;
              end $$;
              alter table secrets rename to kept;
              create view secrets as select * from kept where answers()
              """);

      var values = new SecretValues(store, BUS);
      assertThat(values.find("A")).contains(VALUE);

      database.sql().execute("alter sequence reads restart");
      assertThat(new SecretDocuments(store, values).read("B", Integer.class)).contains(12345678);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {VALUE, VALUE + "\n \n\n", VALUE + "\r\n", "\uFEFF" + VALUE + "\r\n"})
  void aPastedValueIsStoredCleanAndEncrypted(String pasted) throws IOException {
    secrets.set("A", pasted);

    assertThat(fresh().require("A")).isEqualTo(VALUE);
    assertThat(new String(sealed("A"), ISO_8859_1)).doesNotContain(VALUE);
    assertThat(Files.getPosixFilePermissions(keyFile()))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"\n", "012345", VALUE + "\nmore", VALUE + " ", VALUE + "\u200B", "a\0" + VALUE})
  void aBadValueIsRefusedUnquotedAndTheOldOneStays(String bad) {
    secrets.set("A", "the-old-value");

    assertThatThrownBy(() -> secrets.set("A", bad))
        .isInstanceOf(Failure.class)
        .hasMessageNotContaining("012345");
    assertThat(fresh().require("A")).isEqualTo("the-old-value");
  }

  @Test
  void aValueDoesNotOpenUnderAnotherName() {
    secrets.set("A", VALUE);
    secrets.set("B", "another-value");
    DATABASE.sql().update(SECRETS).set(SECRETS.SEALED, sealed("A")).execute();

    assertThatThrownBy(() -> fresh().require("B")).hasMessageContaining("was altered");
    assertThatThrownBy(secrets::rotateKey).hasMessageContaining("was altered");
    assertThat(fresh().require("A")).isEqualTo(VALUE);
  }

  @Test
  void aMissingOrWrongKeyIsReportedAndNotReplaced() throws IOException {
    secrets.set("A", VALUE);
    Path file = keyFile();
    String key = Files.readString(file);

    Files.writeString(file, "0".repeat(64));
    assertEveryUseFails(file + ", which holds something else");
    assertThat(keyFile()).hasContent("0".repeat(64));
    Files.delete(file);
    assertEveryUseFails(file + ", which is missing");
    assertThat(keys.path()).isEmptyDirectory();

    Files.writeString(file, key.replace("\n", "\r\n"));
    assertThat(fresh().require("A")).isEqualTo(VALUE);
  }

  @Test
  void afterALostKeyRemovingTheSecretsMakesAFreshStart() throws IOException {
    secrets.set("A", VALUE);
    Files.delete(keyFile());

    secrets.remove("A");
    secrets.set("A", "another-value");

    assertThat(fresh().require("A")).isEqualTo("another-value");
  }

  @Test
  void aRotationThatDiesBeforeItsCommitLosesNothing() {
    secrets.set("A", VALUE);
    secrets.set("B", "another-value");
    Path first = keyFile();
    DATABASE
        .sql()
        .execute(
            """
            create function die() returns trigger language plpgsql as
              'begin perform pg_terminate_backend(pg_backend_pid()); return new; end';
            create trigger die after update on secrets for each row
              when (new.name = 'B') execute function die()\
            """);
    try {
      assertThatThrownBy(secrets::rotateKey).isInstanceOf(DataAccessException.class);
    } finally {
      DATABASE.sql().execute("drop function die cascade");
    }
    assertThat(SealingKey.files(keys)).hasSize(2);
    assertThat(fresh().require("A")).isEqualTo(VALUE);

    assertThat(secrets.rotateKey()).isEqualTo(2);

    assertThat(keyFile()).isNotEqualTo(first);
    assertThat(fresh().require("B")).isEqualTo("another-value");
  }

  @Test
  void rotationsWritesAndReadsMayRace() throws InterruptedException {
    Stores.atOnce(
        8,
        n ->
            () -> {
              var own = new Secrets(DATABASE, BUS, keys);
              own.set("S" + n, VALUE + n);
              own.rotateKey();
              return assertThat(own.open().failures()).hasSize(0);
            });

    assertThat(secrets.open().values()).hasSize(8).containsEntry("S3", VALUE + 3);
    assertThat(SealingKey.files(keys)).hasSize(1);
  }

  @Test
  void aWriteThatIsUnderWayHoldsUpNoOther() {
    secrets.set("A", VALUE);

    Map<String, String> meanwhile =
        DATABASE.transaction(sql -> {
          sql.deleteFrom(SECRETS).where(SECRETS.NAME.eq("A")).execute();
          secrets.set("B", VALUE);
          return secrets.open().values();
        });

    assertThat(meanwhile).containsOnlyKeys("A", "B");
  }

  @Test
  void redactionFollowsTheStore() {
    SecretValues values = fresh();
    assertThat(values.redact(VALUE)).isEqualTo(VALUE);
    assertThatThrownBy(() -> values.require("A")).hasMessageContaining("reeve secrets set A");

    secrets.set("A", VALUE);
    assertThat(values.redact("é " + VALUE + ".")).isEqualTo("é reeve-placeholder-A.");

    secrets.remove("A");
    assertThatThrownBy(() -> values.require("A")).hasMessageContaining("not stored");
  }

  private void assertEveryUseFails(String message) {
    assertThatThrownBy(() -> fresh().require("A")).hasMessageContaining(message);
    assertThatThrownBy(() -> secrets.set("B", VALUE)).hasMessageContaining(message);
    assertThatThrownBy(secrets::rotateKey).hasMessageContaining(message);
  }

  private SecretValues fresh() {
    return new SecretValues(secrets, BUS);
  }

  private Path keyFile() {
    assertThat(SealingKey.files(keys)).hasSize(1);
    return SealingKey.files(keys).getFirst();
  }

  private static byte[] sealed(String name) {
    return DATABASE.sql().fetchSingle(SECRETS, SECRETS.NAME.eq(name)).getSealed();
  }
}
