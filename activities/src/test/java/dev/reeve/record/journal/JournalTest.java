package dev.reeve.record.journal;

import static dev.reeve.record.Stores.DATABASE;
import static dev.reeve.record.Stores.RECORDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.reeve.record.Stores;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class JournalTest {
  private final String owner = Stores.freshName();

  @Test
  void anAppendIsStoredWithoutACommit() {
    Stores.claim(owner).append(new Event.Notice("nul \0, quote \", brace } and 🙂"));

    await()
        .untilAsserted(
            () -> assertThat(notices(owner)).containsExactly("nul \0, quote \", brace } and 🙂"));
  }

  @Test
  void aWriterWhoseEpochIsOverStoresNothing() throws InterruptedException {
    JournalWriter old = Stores.claim(owner);
    old.append(new Event.Notice("before"));
    old.commit();
    JournalWriter successor = Stores.claim(owner);

    old.append(new Event.Notice("zombie"));
    assertThatThrownBy(old::commit).isInstanceOf(Fenced.class);
    assertThatThrownBy(() -> old.release((_, _) -> true)).isInstanceOf(Fenced.class);
    successor.append(new Event.Notice("after"));
    successor.commit();

    assertThat(notices(owner)).containsExactly("before", "after");
  }

  @Test
  void aWriterThatHasBeenStillAsksAgainBeforeItActs() {
    JournalWriter old = Stores.claim(owner);
    Stores.claim(owner);

    await().untilAsserted(() -> assertThatThrownBy(old::checkClaim).isInstanceOf(Fenced.class));
  }

  @Test
  void aReleaseThatFailsLeavesTheWriterAsItWas() throws InterruptedException {
    JournalWriter writer = Stores.claim(owner);
    writer.append(new Event.Notice("kept"));

    assertThatThrownBy(() ->
            writer.release((_, record) -> {
              record.accept(new Event.Notice("rolled back"));
              throw new IllegalStateException();
            }))
        .isInstanceOf(IllegalStateException.class);
    writer.release((_, record) -> {
      record.accept(new Event.Notice("last"));
      return true;
    });

    assertThat(notices(owner)).containsExactly("kept", "last");
    assertThatThrownBy(writer::commit).isInstanceOf(Fenced.class);
  }

  @Test
  void anAppendThatTheWritersOwnLockHeldUpIsStoredWithoutACommit() {
    JournalWriter writer = Stores.claim(owner);
    JournalWriter other = Stores.claim(Stores.freshName());
    Runnable passedOver =
        () -> {
          writer.append(new Event.Notice("held up"));
          commit(other);
        };

    writer.whileHeld(_ -> {
      passedOver.run();
      return true;
    });
    await().until(() -> notices(owner).size() == 1);

    assertThatThrownBy(() ->
            writer.release((_, _) -> {
              passedOver.run();
              throw new IllegalStateException();
            }))
        .isInstanceOf(IllegalStateException.class);
    await().until(() -> notices(owner).size() == 2);
  }

  @Test
  void aLockedJournalHoldsUpNoOtherWriter() {
    JournalWriter stalled = Stores.claim(owner);
    JournalWriter other = Stores.claim(Stores.freshName());

    DATABASE.transaction(transaction -> {
      Journal.claim(transaction, owner);
      stalled.append(new Event.Notice("stalled"));
      other.append(new Event.Notice("free"));
      assertThat(CompletableFuture.runAsync(() -> commit(other)))
          .succeedsWithin(Duration.ofSeconds(4));
      return true;
    });

    assertThat(notices(other.owner())).containsExactly("free");
    assertThat(notices(owner)).isEmpty();
  }

  @Test
  void writersThatShareCommitsKeepTheirOwnOrder() throws InterruptedException {
    List<String> owners =
        Stores.atOnce(
            30,
            _ ->
                () -> {
                  JournalWriter writer = Stores.claim(Stores.freshName());
                  for (int n = 0; n < 40; n++) {
                    writer.append(new Event.Notice(writer.owner() + n));
                    if (n % 3 == 0) {
                      writer.commit();
                    }
                  }
                  return writer.owner();
                });

    assertThat(owners)
        .allSatisfy(each ->
            assertThat(notices(each))
                .isEqualTo(IntStream.range(0, 40).mapToObj(n -> each + n).toList()));
  }

  @Test
  void underRacingTakeoversEveryCommittedEventIsKeptAndNoSequenceIsSkipped()
      throws InterruptedException {
    List<List<String>> committed =
        Stores.atOnce(
            6,
            racer ->
                () -> {
                  var mine = new ArrayList<String>();
                  for (int round = 0; round < 15; round++) {
                    JournalWriter writer = Stores.claim(owner);
                    try {
                      for (int n = 0; n < 3; n++) {
                        String text = racer + "/" + round + "/" + n;
                        writer.append(new Event.Notice(text));
                        writer.commit();
                        mine.add(text);
                      }
                    } catch (Fenced _) {
                      // Losing the race is what is being tested.
                    }
                  }
                  return mine;
                });

    List<String> stored = notices(owner);
    // An append can be stored in the background just before its commit is fenced.
    assertThat(stored)
        .doesNotHaveDuplicates()
        .containsAll(committed.stream().flatMap(List::stream).toList());
    assertThat(RECORDS.journal().read(owner, 0, 10_000).stream().map(StoredEvent::sequence))
        .containsExactlyElementsOf(LongStream.rangeClosed(1, stored.size()).boxed().toList());
  }

  private static void commit(JournalWriter writer) {
    try {
      writer.commit();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private static List<String> notices(String owner) {
    return RECORDS.journal().read(owner, 0, 10_000).stream()
        .map(stored -> ((Event.Notice) stored.event()).text())
        .toList();
  }
}
