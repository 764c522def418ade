package dev.reeve.record.host;

import static dev.reeve.migrations.jooq.Tables.BLOBS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.base.blob.Digests;
import dev.reeve.base.db.Database;
import dev.reeve.record.Stores;
import dev.reeve.record.host.Placement.Copy;
import dev.reeve.record.secret.KeyDirectory;
import dev.reeve.record.secret.Secrets;
import dev.reeve.stack.fixture.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterStoresTest {
  @AutoClose private final Database database = new Database(TestServers.shared().newDatabase());
  @TempDir private Path root;

  @Test
  void aSecondHomeMakesAClusterAndACopyOfALiveOneIsRefused() throws IOException {
    Membership first = join("a").self();
    assertThat(join("a").self().isCluster()).isFalse();
    Files.copy(root.resolve("a/host"), Files.createDirectory(root.resolve("twin")).resolve("host"));

    assertThatThrownBy(() -> join("twin")).hasMessageContaining("is a copy of the host");
    assertThat(join("b").self().isCluster()).isTrue();
    assertThat(first.renew(null)).isFalse();
    assertThat(first.isCluster()).isTrue();
  }

  @Test
  void ofAWriteAndAMoveOnlyTheFirstHappens() {
    Placements a = join("a");
    Placements b = join("b");
    Placement seen = a.place("folder", Copy.CURRENT);

    assertThat(a.beginWriting("folder")).isTrue();
    assertThat(b.take(seen)).isFalse();
    assertThat(b.take(b.find("folder").orElseThrow())).isTrue();

    assertThat(a.beginWriting("folder")).isFalse();
    assertThat(a.copied("folder", "{}")).isFalse();
    assertThat(a.leftovers()).isEqualTo(Map.of("folder", true));
  }

  @Test
  void aMoveThatUnpackedAnOlderCopyDoesNotHappen() {
    Placements a = join("a");
    Placement seen = a.place("folder", Copy.BEHIND);

    assertThat(a.copied("folder", "{}")).isTrue();
    assertThat(join("b").take(seen)).isFalse();
    a.settle(seen, Copy.CURRENT);

    assertThat(join("b").take(seen)).isFalse();
    assertThat(a.leftovers()).isEmpty();
  }

  @Test
  void objectsOfAnySizeComeBackWholeAndGoWithTheirLastCopy() throws IOException {
    Placements a = join("a");
    Path store = Files.createDirectory(root.resolve("store"));
    var random = new Random(20);
    Set<String> objects = new HashSet<>();
    for (int size : new int[] {0, 1, (4 << 20) - 1, 4 << 20, (4 << 20) + 1, 9 << 20}) {
      byte[] bytes = new byte[size];
      random.nextBytes(bytes);
      objects.add(Files.write(store.resolve(Digests.of(bytes)), bytes).getFileName().toString());
    }
    a.placeAll(Set.of("one", "two"), Copy.CURRENT);
    var one = new CopiedObjects(a, "one");
    var two = new CopiedObjects(a, "two");
    one.add(objects, store::resolve);
    two.add(objects, store::resolve);

    one.keepOnly(Set.of());
    assertThatThrownBy(() -> new CopiedObjects(join("b"), "two").keepOnly(Set.of()))
        .hasMessageContaining("Another host");

    Path fetched = Files.createDirectory(root.resolve("fetched"));
    two.download(two.whole(), fetched);
    assertThat(objects)
        .allSatisfy(name ->
            assertThat(Digests.of(Files.readAllBytes(fetched.resolve(name)))).isEqualTo(name));
    var _ = a.self().renew(null);
    a.forget("two");
    assertThat(database.sql().fetchCount(BLOBS)).isZero();
  }

  @Test
  void hostsShareTheGivenKeyForSecretsAndRotateToTheNext() {
    assertThatThrownBy(() -> secrets("a", "").set("TOKEN", "first-0123456789"))
        .hasMessageContaining("REEVE_SECRETS_KEY");
    var _ = secrets("a", "11").set("TOKEN", "first-0123456789");
    assertThat(secrets("b", "11").find("TOKEN")).contains("first-0123456789");
    assertThatThrownBy(secrets("a", "11")::rotateKey).hasMessageContaining("a new one first");
    assertThat(secrets("b", "22").find("TOKEN")).contains("first-0123456789");

    assertThat(secrets("a", "22").rotateKey()).isOne();

    assertThat(secrets("c", "22").find("TOKEN")).contains("first-0123456789");
    assertThatThrownBy(() -> secrets("d", "11").find("TOKEN"))
        .hasMessageContaining("this host has another REEVE_SECRETS_KEY");
  }

  private Secrets secrets(String home, String digits) {
    var environment = Map.of("REEVE_SECRETS_KEY", digits.repeat(32));
    return new Secrets(
        database, Stores.BUS, KeyDirectory.of(root.resolve(home), environment, () -> true));
  }

  private Placements join(String home) {
    var self = new Membership(database);
    self.join(
        new Membership.Member(
            HostFile.in(root.resolve(home), Map.of()), true, null, Duration.ofHours(1)));
    return new Placements(database, self);
  }
}
